package tracelog

import (
	"strings"

	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/parser/internal/framing"
)

// source is who writes a form. A provider can log any text, so its records never pass for core's.
type source uint8

const (
	core     source = iota
	launcher        // go-plugin within core; a JSON log moves its logger out of the message
	provider
)

// lineForm is one kind of log record that tftrace reads, such as `writeChange: recorded Update change for a.b`.
// Prefixes hold no quote, which JSON would escape.
type lineForm struct {
	source source
	prefix string
	read   func(*stream, record)
	// sample is what follows the prefix in a real line.
	sample, versions string
}

const writesState = "NodeAbstractResourceInstance.writeResourceInstanceState: "

const ours = recording.Logger + ": "

var lineForms = []lineForm{
	{core, "Terraform version: ", banner("terraform"), `1.15.5`, "all"},
	{core, "OpenTofu version: ", banner("opentofu"), `1.11.5`, "OpenTofu"},
	{core, "CLI args: ", (*stream).globalOptions, `[]string{"terraform", "-chdir=prod", "plan"}`, "0.14+"},
	{core, "CLI command args: ", (*stream).arguments, `[]string{"plan", "-destroy"}`, "all"},
	{core, "backend/local: ", (*stream).operation, `starting Plan operation`, "all"},
	{core, "cloud: starting ", (*stream).remote, `Plan operation`, "1.1+"},
	{core, "backend/remote: starting ", (*stream).remote, `Plan operation`, "all"},
	{core, "Starting graph walk: ", (*stream).walk, `walkPlan`, "all"},
	{core, "building apply graph to check for errors", (*stream).checkGraph, ``, "1.2+"},
	{core, "no planned changes, skipping apply graph check", (*stream).nothingPlanned, ``, "1.2+"},
	{core, "command: asking for input: ", (*stream).asking, `"\nDo you want to perform these actions?"`, "all"},
	{core, "Planning encountered errors", (*stream).planFailed, `, so plan is not applyable`, "1.8+"},
	{core, "terraform: Stop called", (*stream).interrupted, `, initiating interrupt sequence`, "all"},
	{core, "tofu: Stop called", (*stream).interrupted, `, initiating interrupt sequence`, "OpenTofu"},
	{core, "vertex ", (*stream).vertexError, `"a.b" error: Plugin did not respond`, "1.1+"},
	{core, "eval: *terraform.", (*stream).evalError, `EvalSequence, err: the API refused`, "to 0.14"},
	{core, "<root>: eval: *terraform.", (*stream).evalError, `EvalSequence, err: the API refused`, "0.12"},
	{core, "statemgr.Filesystem: ", (*stream).stateFile, `read snapshot with lineage "35e4" serial 6`, "all, local state"},
	{core, "PrepareFinalInputVariableValue: var.", (*stream).variableValue, `x has no defined value`, "later versions"},
	{core, "prepareFinalInputVariableValue: var.", (*stream).variableValue, `x has no defined value`, "1.2+, OpenTofu"},

	{core, "ProviderTransformer: ", (*stream).needs, `"a.b (expand)" (*terraform.nodeExpandPlannableResource) needs provider["h/n/a"].west`, "all"},
	{core, "ReferenceTransformer: ", (*stream).references, `"local.x (expand)" references: [a.b (expand)]`, "all"},
	{core, "attachDataDependenciesTransformer: ", (*stream).dataDependencies, `data.a.b depends on [a.b]`, "0.13+"},
	{core, "attachResourceDependsOnTransformer: ", (*stream).dataDependencies, `data.a.b depends on [a.b]`, "OpenTofu 1.11+"},
	{core, "buildProviderConfig for ", (*stream).providerBlock, `provider["h/n/a"].west: no configuration at all`, "0.12+"},
	{core, "Config.VerifyDependencySelections: ", (*stream).selection, `provider h/n/a has 3.3.0 to satisfy ""`, "1.1+"},
	{core, "Provider ", (*stream).providerRemark, `h/n/a is overridden by dev_overrides`, "0.14+"},
	{core, "provider: starting plugin", (*stream).launch, `: path=.terraform/providers/h/n/a/1.2.3/linux_amd64/terraform-provider-a_v1.2.3`, "0.15+"},
	{core, "plugin: starting plugin", (*stream).launch, `: path=/plugins/terraform-provider-a_v1.2.3_x4`, "to 0.14"},
	{core, "provider: plugin exited", (*stream).pluginExited, ``, "0.15+"},
	{launcher, "starting plugin", (*stream).launch, `","@module":"provider","path":"terraform-provider-a_v1.2.3"}`, "JSON"},

	{core, "writeChange: recorded ", (*stream).action, `Delete change for a.b deposed object deadbeef`, "0.15+"},
	{core, "EvalWriteDiff: recorded ", (*stream).action, `DeleteThenCreate change for a.b`, "to 0.14"},
	{core, "upgradeResourceState: ", (*stream).upgrading, `upgrading state for a.b from version 0 to 1 using provider "a"`, "0.15+"},
	{core, "UpgradeResourceState: ", (*stream).upgrading, `schema version of a.b is still 0; calling provider "a" for any other minor fixups`, "to 0.14"},
	{core, "transformResourceState: ", (*stream).upgrading, `schema version of a.b is still 0; calling provider "a" for any other minor fixups`, "OpenTofu 1.10+"},
	{core, "NodeAbstractResourceInstance.refresh for ", (*stream).refreshing, `a.b`, "0.15+"},
	{core, "NodeAbstractResouceInstance.refresh for ", (*stream).refreshing, `a.b`, "1.5, misspelt"},
	{core, "refresh: ", (*stream).noState, `a.b: no state, so not refreshing`, "0.12+"},
	{core, "Resource instance state not found for node ", (*stream).stateNotFound, `"a.b[0]", instance a.b[0]`, "all"},
	{core, "Resource state not found for node ", (*stream).stateNotFound, `"a.b[0]", instance a.b[0]`, "all"},
	{core, "Re-validating config for ", (*stream).planning, `"a.b[\"k\"]"`, "all"},
	{core, "processIgnoreChanges: Ignoring ", (*stream).ignoring, `changes for a.b at [.name, .tags["k"]]`, "1.11+"},
	{core, "graphNodeImportState: import ", (*stream).imported, `a.b "i1" produced instance object of type a`, "1.5+"},
	{core, "ReplaceTriggeredBy forcing replacement of ", (*stream).triggered, `a.b due to change in a.c`, "1.2+"},
	{core, "refactoring.ApplyMoves: ", (*stream).moved, `resource a.old has moved to a.b`, "1.1+"},
	{core, "setValue: Saving ", (*stream).output, `Update change for output.o in changeset`, "0.14+"},
	{core, writesState + "removing state object for ", (*stream).removed, `a.b`, "0.15+"},
	{core, "planDataSource: ", (*stream).deferred, `data.a.b configuration not fully known yet, so deferring to apply phase`, "0.15+"},
	{core, "Starting apply for ", (*stream).applyBegins, `a.b`, "1.1+"},
	{core, writesState + "writing state object for ", (*stream).resultStored, `a.b`, "0.15+"},

	{provider, "Starting TestCase", (*stream).testStarts, `: test_name=TestAccA`, "plugin-testing"},
	{provider, "Starting TestStep", (*stream).testContinues, `: test_name=TestAccA test_step_number=1`, "plugin-testing"},
	{provider, "Calling wrapped Terraform CLI command", (*stream).testContinues, `: test_name=TestAccA test_step_number=1`, "plugin-testing"},
	{provider, "Unexpected error", (*stream).testFails, `:`, "plugin-testing"},
	{provider, "Finished TestCase", (*stream).testPasses, `: test_name=TestAccA`, "plugin-testing"},

	{provider, "plugin address", (*stream).providerServes, `: address=/tmp/plugin1 network=unix`, "all"},
	{provider, "waiting for stdio data", (*stream).providersTraced, ``, "0.15+"},
	{provider, "Received request", (*stream).request, `: @caller=terraform-plugin-go@v0.26.0/tfprotov5/tf5server/server.go:1`, "plugin-go 0.5+"},
	{provider, "Writing protocol data file", (*stream).dumpFile, `: tf_req_id=1 tf_resource_type=a tf_proto_data_file=d/1_ReadResource_Response_NewState.msgpack`, "plugin-go 0.6+"},
	{provider, "Unable to write protocol data file", (*stream).dumpFailed, `: error="no such file or directory"`, "plugin-go 0.6+"},
	{provider, "Detected value change between proposed new state and prior state", (*stream).hint, `: tf_req_id=1 tf_resource_type=a tf_attribute_path=length`, "framework 1.2+"},
	{provider, "Calling provider defined planmodifier.", (*stream).planModifier, `Int64: description="If the value of this attribute changes, Terraform will destroy and recreate the resource." tf_resource_type=a tf_attribute_path=length`, "framework 0.17+"},

	{core, ours + recording.Start, (*stream).recordingStarts, `: format_version=1 platform=linux_amd64`, "format 1"},
	{core, ours + recording.Provider, recorded((*stream).recordedProvider), `: address=h/n/a version=1.2.3 locked_version=1.2.3`, "format 1"},
	{core, ours + recording.Schema, recorded((*stream).recordedSchema), `: address=h/n/a type=a data=e30=`, "format 1"},
	{core, ours + recording.ProviderSchema, recorded((*stream).recordedProviderSchema), `: address=h/n/a data=e30=`, "format 2"},
	{core, ours + recording.Call, recorded((*stream).recordedCall), `: call=1 rpc=ReadResource address=h/n/a type=a began=1 ended=2`, "format 1"},
	{core, ours + recording.Value, recorded((*stream).recordedValue), `: call=1 name=NewState data=wA==`, "format 1"},
	{core, ours + recording.Tag, recorded((*stream).recordedTag), `: call=1 data=YS5i`, "format 1"},
	{core, ours + recording.Plan, recorded((*stream).recordedPlan), `: data=e30=`, "format 1"},
	{core, ours + recording.Apply, recorded((*stream).recordedApply), `: status=0 confirmed=true`, "format 3"},
	{core, ours + recording.Object, recorded((*stream).recordedObject), `: data=e30=`, "format 3"},
	{core, ours + recording.Notice, recorded((*stream).recordedNotice), `: data=SGku`, "format 1"},
	{core, ours + recording.Failure, recorded((*stream).recordedFailure), `: data=Tm8u`, "format 1"},
	{core, ours + recording.Deprecated, recorded((*stream).recordedDeprecation), `: data=e30=`, "format 3"},
	{core, ours + recording.BasePlan, recorded((*stream).recordedBasePlan), `: data=QQ==`, "format 3"},
	{core, ours + recording.Base, recorded((*stream).recordedComparison), `: data=e30=`, "format 3"},
	{core, ours + recording.End, recorded((*stream).recordingEnds), ``, "format 1"},
}

// formsByFirstByte lets most lines be skipped after one byte.
type formsByFirstByte [256][]*lineForm

// textForms are by source. A JSON record's source takes longer to find than its form, so jsonForms has them all.
var (
	textForms [provider + 1]formsByFirstByte
	jsonForms formsByFirstByte
)

func init() {
	for i := range lineForms {
		f, initial := &lineForms[i], lineForms[i].prefix[0]
		textForms[f.source][initial] = append(textForms[f.source][initial], f)
		jsonForms[initial] = append(jsonForms[initial], f)
	}
}

func formsOf(line *framing.Line, from source) *formsByFirstByte {
	if line.IsJSON() {
		return &jsonForms
	}
	return &textForms[from]
}

// starts looks at one byte first, which spares nearly every call to compare the rest.
func (f *lineForm) starts(head []byte) bool {
	n := len(f.prefix)
	return len(head) >= n && head[n-1] == f.prefix[n-1] && string(head[:n]) == f.prefix
}

// fits reports whether a JSON record is from the form's source.
func (f *lineForm) fits(line *framing.Line) bool {
	if !line.IsJSON() {
		return true
	}
	switch line.Field("@module") {
	case "":
		return f.source == core
	case "provider":
		return f.source == launcher
	default:
		return f.source == provider
	}
}

// record is a line that matched a form.
type record struct {
	*framing.Line
	head   []byte
	prefix int
}

// lines returns the message after the form's prefix. Only in a JSON log has it more than one line.
func (r record) lines() string {
	if r.IsJSON() {
		message := r.Message()
		return message[min(r.prefix, len(message)):]
	}
	return string(r.head[r.prefix:])
}

// rest returns the message's first line after the form's prefix.
func (r record) rest() string {
	first, _, _ := strings.Cut(r.lines(), "\n")
	return strings.TrimRight(first, " ")
}
