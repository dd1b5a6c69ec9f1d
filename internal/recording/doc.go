// Package recording defines the records that `tftrace plan` and `tftrace run` add to a trace log.
// The recorder writes them and the parser reads them.
//
// # Format
//
// A recording is a text trace log with more records, written by go-hclog under the name tftrace:
//
//	2031-03-01T12:00:00.123Z [INFO]  tftrace: recorded value: call=7 name=PlannedState data="gaJpZKNhYmM="
//
// Each plan runs from "recording starts" to "recording ends", and several stand one after another. The field data is
// always base64. What came with version 2 or 3 of the format is marked (2) or (3).
//
//	message                    fields                               data
//	recording starts           format_version, platform             the unit, if there is one (2)
//	recorded provider          address, version, locked_version
//	recorded schema            address, type, schema_version (2)    the block, as in `providers schema -json`
//	recorded block schema (2)  address                              the same for the provider's own block
//	recorded call              call, rpc, address, type,
//	                           settings (2), began, ended
//	recorded value             call, name                           one value of that call
//	recorded address           call                                 the address of the call's resource
//	recorded plan                                                   the next 1 MiB of the trimmed `show -json`
//	recorded apply (3)         status, confirmed
//	recorded object (3)                                             an AppliedObject, as JSON
//	recorded deprecation (3)                                        a Deprecation, as JSON
//	recorded base plan (3)                                          the ID of a Comparison
//	recorded comparison (3)                                         a Comparison, as JSON
//	recorded notice                                                 what could not be recorded
//	recorded error                                                  why the plan failed
//	recording ends
//
// The field address is a provider's. began and ended are Unix microseconds. confirmed is set if status is Terraform's
// own, for this very plan file. settings is a digest of the block of the provider that served the call, without its
// secrets; it is empty when the block cannot be compared.
//
//	rpc                   values in the protocol's msgpack                    others
//	UpgradeResourceState  UpgradedState                                       RawState
//	ReadResource          CurrentState, NewState
//	PlanResourceChange    Config, PriorState, ProposedNewState, PlannedState  RequiresReplace, PriorPrivate (2)
//
// # What is left out
//
//   - Of core's log: the values of -var and TF_CLI_ARGS, and the values in errors.
//   - Of a provider's log: credential headers, the SDK's copies of diagnostics, and all that it logs until it is
//     configured or from its first call for an ephemeral resource on. The SDK's own trace is off unless TF_LOG_SDK is set.
//   - Of the calls: provider blocks, write-only and ephemeral values, data sources, and schemas that are not in use.
//   - Of the plan JSON: the configuration's literals, variables and outputs, but for a sensitive string that a resource
//     holds anyway.
//   - Of an apply: its output, its log, and the objects that it did not create, update or replace.
package recording
