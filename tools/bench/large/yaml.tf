# A YAML text of 1.2 MB. The edit only indents it anew, so that all of it must be compared.
variable "edited" { default = false }

locals {
  indent = var.edited ? "    " : "  "
}

resource "terraform_data" "manifest" {
  triggers_replace = join("", [
    for pair in setproduct(range(160), range(100)) :
    format("service-%[1]d-%[2]d:\n%[3]simage: registry.example.com/team/service-%[1]d-%[2]d\n%[3]sport: 8080\n", pair[0], pair[1], local.indent)
  ])
}
