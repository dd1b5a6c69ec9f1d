package address

import (
	"strconv"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// WithKey returns the address of the instance that for_each gives a key, quoted as Terraform quotes it.
func (a Instance) WithKey(key string) Instance {
	return a + "[" + Instance(hclwrite.TokensForValue(cty.StringVal(key)).Bytes()) + "]"
}

// WithIndex returns the address of the instance that count gives an index.
func (a Instance) WithIndex(index int) Instance { return a + "[" + Instance(strconv.Itoa(index)) + "]" }
