package provider

import (
	"fmt"

	tfjson "github.com/hashicorp/terraform-json"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tftrace/tftrace/internal/value"
)

// Field numbers of the schema messages.
const (
	responseProvider           = 1
	responseResources          = 2
	responseCapabilities       = 6
	capabilitySchemaOptional   = 2
	entryKey, entryValue       = 1, 2
	schemaVersion, schemaBlock = 1, 2

	blockAttributes, blockNested = 2, 3

	attributeName, attributeType                            = 1, 2
	attributeRequired, attributeOptional, attributeComputed = 4, 5, 6
	attributeSensitive, attributeDeprecated                 = 7, 9
	attributeWriteOnly5                                     = 10
	attributeNestedType6, attributeWriteOnly6               = 10, 11

	nestedName, nestedBlock, nestedMode, nestedMin, nestedMax = 1, 2, 3, 4, 5
	objectAttributes, objectMode                              = 1, 3
)

var nestingModes = map[uint64]tfjson.SchemaNestingMode{
	1: tfjson.SchemaNestingModeSingle,
	2: tfjson.SchemaNestingModeList,
	3: tfjson.SchemaNestingModeSet,
	4: tfjson.SchemaNestingModeMap,
	5: tfjson.SchemaNestingModeGroup,
}

// Schemas is a provider's answer to the schema call. A large provider has thousands of types,
// so each is decoded only when it is asked for.
type Schemas struct {
	Version  Protocol
	Response Message
}

// Optional reports whether a process of the provider works without first being asked for its schemas.
func (s Schemas) Optional() bool {
	return s.Response.child(responseCapabilities).flag(capabilitySchemaOptional)
}

// Resource returns a resource type's schema, without its descriptions.
func (s Schemas) Resource(typeName string) (*value.Schema, error) {
	schema, found := s.resource(typeName)
	if !found {
		return nil, fmt.Errorf("the provider has no schema for %s", typeName)
	}
	return s.block(schema.child(schemaBlock))
}

// ResourceVersion returns the schema_version that a state gives the type's objects.
func (s Schemas) ResourceVersion(typeName string) int64 {
	schema, _ := s.resource(typeName)
	return int64(schema.find(schemaVersion).integer)
}

// Provider returns the schema of the provider's own block.
func (s Schemas) Provider() (*value.Schema, error) {
	return s.block(s.Response.child(responseProvider).child(schemaBlock))
}

func (s Schemas) resource(typeName string) (schema Message, found bool) {
	for entry := range s.Response.each(responseResources) {
		if string(entry.child(entryKey)) == typeName {
			return entry.child(entryValue), true
		}
	}
	return nil, false
}

func (s Schemas) block(message Message) (*value.Schema, error) {
	attributes, err := s.attributes(message, blockAttributes)
	if err != nil {
		return nil, err
	}
	block := &value.Schema{Attributes: attributes, NestedBlocks: map[string]*tfjson.SchemaBlockType{}}
	for nested := range message.each(blockNested) {
		inner, err := s.block(nested.child(nestedBlock))
		if err != nil {
			return nil, err
		}
		block.NestedBlocks[nested.text(nestedName)] = &tfjson.SchemaBlockType{
			Block:       inner,
			NestingMode: nestingModes[nested.find(nestedMode).integer],
			MinItems:    nested.find(nestedMin).integer,
			MaxItems:    nested.find(nestedMax).integer,
		}
	}
	return block, nil
}

func (s Schemas) attributes(parent Message, number protowire.Number) (map[string]*tfjson.SchemaAttribute, error) {
	attributes := map[string]*tfjson.SchemaAttribute{}
	for message := range parent.each(number) {
		attribute, err := s.attribute(message)
		if err != nil {
			return nil, fmt.Errorf("attribute %s: %w", message.text(attributeName), err)
		}
		attributes[message.text(attributeName)] = attribute
	}
	return attributes, nil
}

func (s Schemas) attribute(message Message) (*tfjson.SchemaAttribute, error) {
	attribute := &tfjson.SchemaAttribute{
		Required:   message.flag(attributeRequired),
		Optional:   message.flag(attributeOptional),
		Computed:   message.flag(attributeComputed),
		Sensitive:  message.flag(attributeSensitive),
		Deprecated: message.flag(attributeDeprecated),
		WriteOnly:  message.flag(attributeWriteOnly6),
	}
	if s.Version == 5 {
		attribute.WriteOnly = message.flag(attributeWriteOnly5)
	} else if object := message.child(attributeNestedType6); object != nil {
		inner, err := s.attributes(object, objectAttributes)
		attribute.AttributeNestedType = &tfjson.SchemaNestedAttributeType{
			Attributes:  inner,
			NestingMode: nestingModes[object.find(objectMode).integer],
		}
		return attribute, err
	}
	return attribute, attribute.AttributeType.UnmarshalJSON(message.child(attributeType))
}
