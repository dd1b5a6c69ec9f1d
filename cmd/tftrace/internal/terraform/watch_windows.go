package terraform

// Watch runs the real program as PassThrough does, and calls ended with its status before the caller learns it.
func (s *Shim) Watch(args []string, ended func(status int)) (status int, err error) {
	if status, err = s.PassThrough(args); err == nil {
		ended(status)
	}
	return status, err
}
