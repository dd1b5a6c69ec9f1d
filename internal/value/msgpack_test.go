package value

import (
	"bytes"
	"errors"
	"runtime"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"
	"pgregory.net/rapid"
)

// msgpackSample is one value in both models. Sent is its type on the wire.
type msgpackSample struct {
	Cty  cty.Value
	Sent cty.Type
	Want Value
}

func number(literal string) msgpackSample {
	want, _ := Num(literal)
	return msgpackSample{cty.MustParseNumberVal(literal), cty.Number, want}
}

func drawSample(t *rapid.T, depth int) msgpackSample {
	unknown := Of(Unknown)
	switch rapid.IntRange(0, 4+4*min(depth, 1)).Draw(t, "shape") {
	case 0:
		text := cty.StringVal(rapid.String().Draw(t, "text"))
		return msgpackSample{text, cty.String, Str(text.AsString())}
	case 1:
		return number(rapid.StringMatching(`-?[1-9][0-9]{0,24}(\.[0-9]{1,8})?`).Draw(t, "number"))
	case 2:
		return number(rapid.SampledFrom([]string{
			"0", "0.5", "0.1", "9223372036854775808", "1267650600228229401496703205376", "-4503599627370495.5",
		}).Draw(t, "edge"))
	case 3:
		truth := rapid.Bool().Draw(t, "truth")
		return msgpackSample{cty.BoolVal(truth), cty.Bool, Boolean(truth)}
	case 4:
		return rapid.SampledFrom([]msgpackSample{
			{cty.NullVal(cty.String), cty.String, Of(Null)},
			{cty.UnknownVal(cty.String), cty.String, unknown},
			{cty.UnknownVal(cty.String).Refine().NotNull().StringPrefixFull("pre-").NewValue(), cty.String, unknown},
			{cty.UnknownVal(cty.Number).Refine().NumberRangeLowerBound(cty.Zero, true).NewValue(), cty.Number, unknown},
			{cty.UnknownVal(cty.List(cty.Bool)).Refine().CollectionLengthLowerBound(1).NewValue(), cty.List(cty.Bool), unknown},
			{cty.DynamicVal, cty.DynamicPseudoType, unknown},
		}).Draw(t, "unset")
	case 5:
		inner := drawSample(t, depth-1)
		inner.Sent = cty.DynamicPseudoType
		return inner
	case 6:
		var items []cty.Value
		var types []cty.Type
		want := ListOf()
		for range rapid.IntRange(0, 3).Draw(t, "length") {
			item := drawSample(t, depth-1)
			items, types, want = append(items, item.Cty), append(types, item.Sent), want.Append(item.Want)
		}
		return msgpackSample{cty.TupleVal(items), cty.Tuple(types), want}
	default:
		items, types, want := map[string]cty.Value{}, map[string]cty.Type{}, map[string]Value{}
		for _, key := range rapid.SliceOfN(rapid.StringMatching(`[a-c]{0,2}`), 0, 4).Draw(t, "keys") {
			item := drawSample(t, depth-1)
			items[key], types[key], want[key] = item.Cty, item.Sent, item.Want
		}
		return msgpackSample{cty.ObjectVal(items), cty.Object(types), MapOf(want)}
	}
}

func TestValuesOfCtyAreDecoded(t *testing.T) {
	samples := rapid.Custom(func(t *rapid.T) msgpackSample { return drawSample(t, 3) })
	for seed := range 3000 {
		s := samples.Example(seed)
		data, err := ctymsgpack.Marshal(s.Cty, s.Sent)
		if err != nil {
			t.Fatal(err)
		}
		got, nodes, err := FromMsgpack(data)
		if err != nil || !Equal(got, s.Want) || nodes < got.Nodes() {
			t.Fatalf("%#v: got %+v, %v; want %+v", s.Cty, got, err, s.Want)
		}
		survivesEncoding(t, got)
		if _, _, err := FromMsgpack(data[:len(data)-1]); err == nil {
			t.Fatalf("%#v was decoded without its last byte", s.Cty)
		}
	}
}

func survivesEncoding(t *testing.T, v Value) {
	t.Helper()
	data, err := ToMsgpack(v)
	if err != nil {
		t.Fatal(err)
	}
	if again, _, err := FromMsgpack(data); err != nil || !Equal(v, again) {
		t.Fatalf("%+v came back as %+v, %v", v, again, err)
	}
}

func TestDynamicTypesTellValuesApart(t *testing.T) {
	decode := func(v cty.Value) Value {
		data, _ := ctymsgpack.Marshal(v, cty.DynamicPseudoType)
		decoded, _, _ := FromMsgpack(data)
		return decoded
	}
	one := []cty.Value{cty.StringVal("a")}
	for _, pair := range [][2]cty.Value{
		{cty.MustParseNumberVal("0.1"), cty.StringVal("0.1")}, {cty.ListVal(one), cty.TupleVal(one)}, {cty.NullVal(cty.String), cty.NullVal(cty.Bool)},
	} {
		if Equal(decode(pair[0]), decode(pair[1])) {
			t.Errorf("%#v equals %#v", pair[0], pair[1])
		}
	}
}

var damaged = map[string]string{
	"empty": "", "torn": "\x01\x02", "not a number": "\xcb\x7f\xf8\x00\x00\x00\x00\x00\x01", "unused code": "\xc1",
	"repeated key": "\x82\xa1a\x01\xa1a\x02", "null key": "\x81\xc0\x01", "bare bytes": "\xc4\x01a",
	"4e9 elements": "\xdd\xff\xff\xff\xff", "4e9 entries": "\xdf\xff\xff\xff\xff", "4e9 characters": "\xdb\xff\xff\xff\xff",
	"4e9 bytes of type": "\x92\xc6\xff\xff\xff\xff", "4e9 bytes of refinement": "\xc9\xff\xff\xff\xff\x0c",
}

func TestDamageIsRefusedWithoutAllocating(t *testing.T) {
	for name, data := range damaged {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got, _, err := FromMsgpack([]byte(data))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; err == nil || got.Present() || allocated > 64<<10 {
			t.Errorf("%s: got %+v and %v, in %d bytes", name, got, err, allocated)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, data := range map[string][]byte{
		"depth": append(bytes.Repeat([]byte{0x91}, MaxDepth+1), 0),
		"nodes": append([]byte{0xdd, 0, 0x10, 0, 0}, make([]byte, 0x100000)...),
		"size":  make([]byte, MaxMsgpackSize+1),
	} {
		if _, _, err := FromMsgpack(data); !errors.Is(err, ErrLimit) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range damaged {
		f.Add([]byte(data))
	}
	f.Add([]byte("\x83\xa1a\x92\xc4\x08\"number\"\xa30.1\xa1b\xd4\x00\x00\xa1c\x92\xc3\xcb\x3f\xe0\x00\x00\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if v, _, err := FromMsgpack(data); err == nil {
			survivesEncoding(t, v)
		}
	})
}
