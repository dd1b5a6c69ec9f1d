# Ten JSON strings of 36 KB. The edit changes a number in each element.
variable "edited" { default = false }

resource "terraform_data" "dashboard" {
  count = 10
  triggers_replace = jsonencode({
    name = "service ${count.index}"
    widgets = [
      for i in range(585) : { x = i % 4, y = i, view = { period = var.edited ? 600 : 300, series = ["app", "r${i}"] } }
    ]
  })
}
