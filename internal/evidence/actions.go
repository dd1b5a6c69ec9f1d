package evidence

import "strings"

// CoreAction is one of core's own actions, with its name in each format.
type CoreAction struct {
	// Logged is its name in a trace log, Listed its `actions` in the plan JSON joined by commas, and Streamed its word
	// in `plan -json`.
	Logged, Listed, Streamed string

	Action               Action
	CreateFirst, Forgets bool
}

// coreActions follows internal/plans/action.go of Terraform and of OpenTofu. The first row that has a word gives its
// meaning.
var coreActions = []CoreAction{
	{Logged: "NoOp", Listed: "no-op", Streamed: "noop", Action: NoOp},
	{Streamed: "move", Action: NoOp},
	{Streamed: "import", Action: NoOp},
	{Logged: "Create", Listed: "create", Streamed: "create", Action: Create},
	{Logged: "Read", Listed: "read", Streamed: "read", Action: Read},
	{Logged: "Update", Listed: "update", Streamed: "update", Action: Update},
	{Logged: "Delete", Listed: "delete", Streamed: "delete", Action: Delete},
	{Logged: "Forget", Listed: "forget", Streamed: "remove", Action: Forget},
	{Logged: "DeleteThenCreate", Listed: "delete,create", Streamed: "replace", Action: Replace},
	{Logged: "CreateThenDelete", Listed: "create,delete", Action: Replace, CreateFirst: true},
	// Terraform
	{Logged: "CreateThenForget", Listed: "create,forget", Action: Replace, CreateFirst: true, Forgets: true},
	// OpenTofu
	{Logged: "ForgetThenCreate", Listed: "forget,create", Action: Replace, Forgets: true},
	// An ephemeral resource is opened in every run, and is never in the state.
	{Logged: "Open", Listed: "open", Streamed: "open", Action: NoOp},
	{Logged: "Renew", Listed: "renew", Streamed: "renew", Action: NoOp},
	{Logged: "Close", Listed: "close", Streamed: "close", Action: NoOp},
}

// UnknownAction is the warning for a word that ActionNamed does not know.
const UnknownAction = "The plan has an action that this tftrace does not know; it is shown as an update."

// ActionNamed looks up an action by its name in any format. One that is not known comes back as an update, so that it
// is not lost.
func ActionNamed(word string) (action CoreAction, known bool) {
	for _, row := range coreActions {
		// The plan JSON falls back on the logged name for an action that it has no word for.
		if word != "" && (word == row.Logged || word == row.Listed || word == row.Streamed) {
			return row, true
		}
	}
	return CoreAction{Action: Update}, false
}

// Take sets the resource's action.
func (r *Resource) Take(action CoreAction) {
	r.Action = action.Action
	r.CreateFirst, r.Forgets = action.CreateFirst, action.Forgets
}

// IsEphemeral reports whether the resource lives only for one run.
func (r *Resource) IsEphemeral() bool {
	return strings.HasPrefix(r.Address.Config().Local(), "ephemeral.")
}
