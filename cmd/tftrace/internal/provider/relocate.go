package provider

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
)

// Relocator keeps a read within a temporary copy of the user's files. It is called from many goroutines.
type Relocator interface {
	// ToCopy returns what the provider is given for a string in a top-level argument.
	ToCopy(typeName, argument, text string) (string, error)
	// FromCopy returns what Terraform is given for a string in the answer.
	FromCopy(text string) string
}

// Field numbers of the object in a read, which are the same for a resource and a data source.
const readRequestObject, readResponseObject = 2, 1

// usesFiles reports whether a call may read or write files by its arguments. The refresh of the deprecated
// archive_file resource builds the archive, as the data source does.
func (c Call) usesFiles() bool {
	return c.RPC == ReadData || (c.RPC == recording.ReadResource && c.TypeName() == "archive_file")
}

// relocated sends a call with the copy's paths, and returns the response with the user's.
func relocated(call Call, to Relocator, send func(Message) (Message, error)) (Message, error) {
	if to == nil || !call.usesFiles() {
		return send(call.Request)
	}
	type place struct{ argument, text string }
	written := map[place]string{}
	var failure error
	request, err := withStrings(call.Request, readRequestObject, func(argument, text string) string {
		moved, err := to.ToCopy(call.TypeName(), argument, text)
		failure = cmp.Or(failure, err)
		written[place{argument, moved}] = text
		return moved
	})
	if err := cmp.Or(failure, err); err != nil {
		return nil, err
	}
	response, err := send(request)
	if err != nil {
		return nil, err
	}
	return withStrings(response, readResponseObject, func(argument, text string) string {
		if original, isEchoed := written[place{argument, text}]; isEchoed {
			return original
		}
		return to.FromCopy(text)
	})
}

// withStrings returns the message with each string of one of its objects replaced.
func withStrings(message Message, field protowire.Number, replace func(argument, text string) string) (Message, error) {
	// What cannot be decoded is passed on as it is.
	object, _, _ := value.FromMsgpack(message.child(field).child(dynamicMsgpack))
	var replacements []value.Replacement
	object.Walk(func(path value.Path, v value.Value) bool {
		if v.Kind != value.String {
			return true
		}
		if text := replace(path.Top(), v.Text); text != v.Text {
			v.Text = text
			replacements = append(replacements, value.Replacement{Path: slices.Clone(path), Value: v})
		}
		return true
	})
	if len(replacements) == 0 {
		return message, nil
	}
	encoded, err := value.ToMsgpack(object.WithAll(replacements))
	replaced := Message{}.withChild(field, Message{}.withChild(dynamicMsgpack, encoded))
	// Protobuf keeps the later of two values, and Message's own readers the earlier.
	return slices.Concat(replaced, message, replaced), err
}
