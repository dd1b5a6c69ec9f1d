terraform {
  required_providers {
    quirk  = { source = "example.com/tftrace/quirk", version = "1.0.0" }
    quirk6 = { source = "example.com/tftrace/quirk6", version = "1.0.0" }
  }
}

provider "quirk" { folder = "remote" }
provider "quirk6" { folder = "remote" }

variable "copies" { default = 1 }

# 0 changes nothing.
variable "change_every" { default = 0 }

resource "quirk_thing" "resized" {
  count = var.copies
  name  = "thing-${count.index}"
  size  = var.change_every == 0 ? 2 : count.index % var.change_every == 0 ? 4 : 2
}

resource "quirk6_thing" "rezoned" {
  count = var.copies
  name  = "thing-${count.index}"
  zone  = var.change_every == 0 ? "a" : count.index % var.change_every == 0 ? "b" : "a"
}
