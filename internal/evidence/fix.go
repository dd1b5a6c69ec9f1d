package evidence

// Fix is what `tftrace fix` made of a change. It holds no secret.
type Fix struct {
	Verified    bool
	Patch, Note string
}
