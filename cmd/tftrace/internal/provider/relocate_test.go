package provider

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
)

// intoCopy moves output_path alone.
type intoCopy struct{}

func (intoCopy) FromCopy(text string) string { return strings.TrimPrefix(text, "/copy") }

func (intoCopy) ToCopy(_, argument, text string) (string, error) {
	if argument == "output_path" {
		return "/copy/dir/" + text, nil
	}
	return text, nil
}

func TestOnlyTheProviderSeesTheCopysPaths(t *testing.T) {
	object := func(output, found string) Message {
		encoded, _ := value.ToMsgpack(value.MapOf(map[string]value.Value{"output_path": value.Str(output), "found": value.Str(found)}))
		return Message{}.withChild(dynamicMsgpack, encoded)
	}
	for _, test := range []struct {
		rpc             recording.RPC
		typeName, given string
	}{
		{ReadData, "any_type", "/copy/dir/a.zip"},
		{recording.ReadResource, "archive_file", "/copy/dir/a.zip"},
		{recording.ReadResource, "any_type", "a.zip"},
	} {
		request := Message{}.withChild(requestTypeName, []byte(test.typeName)).withChild(readRequestObject, object("a.zip", ""))
		response, err := relocated(Call{RPC: test.rpc, Request: request}, intoCopy{}, func(sent Message) (Message, error) {
			if string(sent.child(readRequestObject)) != string(object(test.given, "")) {
				t.Errorf("%+v: the provider got %q", test, sent)
			}
			return Message{}.withChild(readResponseObject, object(test.given, test.given)), nil
		})
		want := object("a.zip", intoCopy{}.FromCopy(test.given))
		if err != nil || string(response.child(readResponseObject)) != string(want) {
			t.Errorf("%+v: Terraform got %q, %v", test, response, err)
		}
	}
}
