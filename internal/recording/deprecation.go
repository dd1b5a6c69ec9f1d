package recording

// Deprecated is the record, of format 3, of one of Terraform's warnings. Its data is a Deprecation, as JSON.
const Deprecated = "recorded deprecation"

// Deprecation is a warning that the configuration uses something deprecated.
type Deprecation struct {
	Summary string `json:"summary"`
	Detail  string `json:"detail,omitempty"`
	// File is relative to the root module. It is empty where Terraform names no place.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}
