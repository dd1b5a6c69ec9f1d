# A map of 20,000 keys. The edit changes 4,000 of its values.
variable "edited" { default = false }

resource "terraform_data" "routes" {
  triggers_replace = tomap({
    for pair in setproduct(range(200), range(100)) :
    "route-${pair[0]}-${pair[1]}" => "${var.edited && pair[0] < 40 ? "v2" : "v1"}/${pair[0]}/${pair[1]}"
  })
}
