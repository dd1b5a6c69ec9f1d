package address

import "testing"

func TestOnlyAPublicRegistryImpliesARepository(t *testing.T) {
	for provider, want := range map[Provider]string{
		"registry.terraform.io/hashicorp/google-beta": "https://github.com/hashicorp/terraform-provider-google-beta",
		"registry.opentofu.org/cyrilgdn/postgresql":   "https://github.com/cyrilgdn/terraform-provider-postgresql",
		"app.terraform.io/acme/aws":                   "",
		"registry.terraform.io.example.com/acme/aws":  "",
		"registry.terraform.io/-/aws":                 "",
		"registry.terraform.io/acme/a)[b](c":          "",
		BuiltIn:                                       "",
	} {
		if got := provider.Repository(); got != want {
			t.Errorf("%s: got %q", provider, got)
		}
	}
}
