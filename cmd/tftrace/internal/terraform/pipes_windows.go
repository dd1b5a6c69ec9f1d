package terraform

import "errors"

func makePipe(string) error {
	return errors.New("on Windows, an input that is a pipe cannot be given to Terraform again; save it to a file")
}

func releaseReaders([]string) (stop func()) { return func() {} }
