package markdown

import "testing"

func TestPlaceholders(t *testing.T) {
	const uuid = "6f1c2a9e-0b7d-4c55-9a3e-5d2f8e7b1c40"
	for raw, want := range map[string]string{
		"123456789012 210987654321 123456789012":            "<account-1> <account-2> <account-1>",
		"arn:aws:iam::123456789012:role/a":                  "arn:aws:iam::<account-1>:role/a",
		"123456789012.dkr.ecr.eu-west-1.amazonaws.com":      "<account-1>.dkr.ecr.eu-west-1.amazonaws.com",
		"bob@a.com Bob@a.com BOB@A.COM bOb@a.com eve@a.com": "<email-1> <Email-1> <EMAIL-1> <Email-1~2> <email-2>",
		uuid + " 6F1C2A9E-0B7D-4C55-9A3E-5D2F8E7B1C40":      "<uuid-1> <UUID-1>",
		"…" + uuid[3:30] + "…":                              "…<uuid-1>…",
		"10.1.2.3 10.1.2.3/32 10.1.2.4:80.":                 "<ip-1> <ip-1>/32 <ip-2>:80.",
		"2001:db8::1 2001:0db8:0:0:0:0:0:1 2001:db8::/32":   "<ip-1> <Ip-1> <ip-2>/32",
		// These identify nobody, and the reader needs them.
		"0.0.0.0/0 ::/0 127.0.0.1":                  "",
		"107374182400 1798217786347 0.123456789012": "",
		"1.15.5 12:30:45 AWS::EC2::VPC Fn::Base64":  "",
	} {
		if want == "" {
			want = raw
		}
		if got := newPlaceholders().hide(raw); got != want {
			t.Errorf("%s\n got %s\nwant %s", raw, got, want)
		}
	}
}
