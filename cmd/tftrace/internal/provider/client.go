package provider

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tftrace/tftrace/internal/value"
)

// This file asks a provider the questions of a plan with no Terraform between. It has no call that reads or applies.

// Client is a running provider.
type Client struct {
	process *process
	schemas Schemas
}

// ClientConfig says which provider to run. Env is its whole environment, and Dir must be private: it gets the socket.
type ClientConfig struct {
	Executable, Dir string
	Env             []string
}

// Refusal is the errors that a provider answered with. After any other error the provider may be gone.
type Refusal struct{ Diagnostics []string }

func (r *Refusal) Error() string { return strings.Join(r.Diagnostics, "; ") }

// StartClient runs the provider and asks for its schemas.
func StartClient(ctx context.Context, config ClientConfig) (*Client, error) {
	unlogged := ProxyConfig{Executable: config.Executable, Dir: config.Dir, SocketDir: config.Dir, Log: io.Discard}
	started, err := launch(unlogged, config.Env)
	if err != nil {
		return nil, err
	}
	version := Protocol(started.client.NegotiatedVersion())
	response, err := started.call(ctx, version.SchemaMethod(), nil)
	if err != nil {
		started.stop()
		return nil, &StartError{config.Executable, err}
	}
	return &Client{started, Schemas{Version: version, Response: response}}, nil
}

// Close ends the provider.
func (c *Client) Close() { c.process.stop() }

// Schemas returns the provider's schemas.
func (c *Client) Schemas() Schemas { return c.schemas }

// Configure sends the provider block, in which every attribute of the schema must stand.
func (c *Client) Configure(ctx context.Context, terraformVersion string, settings value.Value) error {
	const version, config, diagnostics = 1, 2, 1
	request, err := withValues(Message{}.withChild(version, []byte(terraformVersion)), config, settings)
	if err != nil {
		return err
	}
	_, err = c.ask(ctx, c.schemas.Version.ConfigureMethod(), request, diagnostics)
	return err
}

// Upgrade returns what the provider makes of an object as a state file holds it.
func (c *Client) Upgrade(
	ctx context.Context, typeName string, schemaVersion int64, stored []byte,
) (value.Value, error) {
	const version, upgraded, diagnostics = 2, 1, 2
	request := about(typeName).withInteger(version, uint64(schemaVersion))
	request = request.withChild(upgradeRawState, Message{}.withChild(rawStateJSON, stored))
	response, err := c.ask(ctx, c.schemas.Version.Service()+"UpgradeResourceState", request, diagnostics)
	if err != nil {
		return value.Value{}, err
	}
	return valueIn(response, upgraded)
}

// Validate asks whether the provider accepts a resource's configuration. Core, and not the provider, misses required
// arguments.
func (c *Client) Validate(ctx context.Context, typeName string, config value.Value) error {
	const configField, capabilities, allowsWriteOnly, diagnostics = 2, 3, 2, 1
	method := "ValidateResourceConfig"
	if c.schemas.Version == 5 {
		method = "ValidateResourceTypeConfig"
	}
	request, err := withValues(about(typeName), configField, config)
	if err != nil {
		return err
	}
	request = request.withChild(capabilities, Message{}.withInteger(allowsWriteOnly, 1))
	_, err = c.ask(ctx, c.schemas.Version.Service()+method, request, diagnostics)
	return err
}

// Question is a PlanResourceChange request.
type Question struct {
	TypeName                string
	Prior, Proposed, Config value.Value
	Private                 []byte
}

// Answer is a PlanResourceChange response.
type Answer struct {
	Planned value.Value
	// RequiresReplace may name values that do not change, which core skips.
	RequiresReplace []value.Path
	Private         []byte
}

// Plan asks what the provider would plan.
func (c *Client) Plan(ctx context.Context, question Question) (Answer, error) {
	const firstState, priorPrivate, planned, plannedPrivate = 2, 5, 1, 3
	request, err := withValues(about(question.TypeName), firstState, question.Prior, question.Proposed, question.Config)
	if err != nil {
		return Answer{}, err
	}
	request = request.withChild(priorPrivate, question.Private)
	response, err := c.ask(ctx, c.schemas.Version.Service()+"PlanResourceChange", request, planDiagnostics)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Private: response.child(plannedPrivate)}
	for path := range response.each(planRequiresReplace) {
		answer.RequiresReplace = append(answer.RequiresReplace, pathIn(path))
	}
	answer.Planned, err = valueIn(response, planned)
	return answer, err
}

func (c *Client) ask(
	ctx context.Context, method string, request Message, diagnostics protowire.Number,
) (Message, error) {
	const detail = 3
	response, err := c.process.call(ctx, method, request)
	if err != nil {
		return nil, fmt.Errorf("the provider did not answer: %w", err)
	}
	var errs []string
	for diagnostic := range response.each(diagnostics) {
		if diagnostic.find(diagnosticSeverity).integer != severityWarning {
			said := diagnostic.text(diagnosticSummary) + ": " + diagnostic.text(detail)
			errs = append(errs, strings.TrimSuffix(said, ": "))
		}
	}
	if errs != nil {
		return nil, &Refusal{errs}
	}
	return response, nil
}

func about(typeName string) Message { return Message{}.withChild(requestTypeName, []byte(typeName)) }

// withValues puts the values into consecutive fields.
func withValues(request Message, first protowire.Number, values ...value.Value) (Message, error) {
	for i, v := range values {
		encoded, err := value.ToMsgpack(v)
		if err != nil {
			return nil, err
		}
		request = request.withChild(first+protowire.Number(i), Message{}.withChild(dynamicMsgpack, encoded))
	}
	return request, nil
}

func valueIn(response Message, number protowire.Number) (value.Value, error) {
	encoded := response.child(number).child(dynamicMsgpack)
	if len(encoded) == 0 {
		return value.Value{}, errors.New("the provider answered with no state")
	}
	decoded, _, err := value.FromMsgpack(encoded)
	return decoded, err
}

func pathIn(message Message) value.Path {
	var path value.Path
	for step := range message.each(pathSteps) {
		for selector := range step.fields() {
			if selector.number == stepIndex {
				path = append(path, value.Step{Kind: value.Index, Index: int(selector.integer)})
			} else {
				path = append(path, value.Step{Name: string(selector.content)})
			}
		}
	}
	return path
}
