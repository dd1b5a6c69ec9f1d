package recorder

import (
	"strings"
	"testing"
)

func TestCredentialHeadersAreRedacted(t *testing.T) {
	for _, record := range []string{
		"GET /a HTTP/1.1\r\nHost: b\r\nAuthorization: <Bearer x y>\r\nAccept: c\r\n",
		"request=\n  | GET /a\n  | X-Vault-Token: <x>\n  | Set-Cookie: <a=b; c>\n",
		`sent: dump="GET /a\r\nPrivate-Token: <x>\r\nHost: b"`,
		`Sending HTTP Request: Authorization="<Basic \"x\">" X-Api-Key=<x> Host=b`,
		`sent: http.request.header.x_amz_security_token=<x> http.request.header.x_amz_target=Get`,
		`headers: map[Accept:[c] Authorization:[<Bearer x>]]`,
		// What an answer says of an object stays.
		`body="{\"x-token\": \"a\", \"api_key\":\"b\"}" token=c` + "\n  | password: d\n",
		"the ssh-key: is new\n",
	} {
		given, want := "", ""
		for i, part := range strings.FieldsFunc(record, func(r rune) bool { return r == '<' || r == '>' }) {
			given += part
			want += []string{part, "REDACTED"}[i%2]
		}
		var log strings.Builder
		if _, err := (providerLog{out: &log}).Write([]byte(given)); err != nil || log.String() != want {
			t.Errorf("got  %q, %v\nwant %q", log.String(), err, want)
		}
	}
}
