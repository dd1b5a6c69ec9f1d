package alike

import (
	"math/big"

	"github.com/tftrace/tftrace/internal/value"
)

// NumberFormat is one number in two texts: "0" and "0.0".
const NumberFormat Kind = "number-spelling"

var numberFormat = Normalisation{
	Kind:          NumberFormat,
	Title:         "same number in another format",
	FalsePositive: "a release from 1.1 to 1.10",
	Advice:        writeAsStored,
	sameQuantity:  sameNumber,
	wording:       "the format of a number",
}

func isNumber(text string) bool {
	_, ok := value.Num(text)
	return ok
}

func sameNumber(a, b string) bool {
	first, ok := value.Num(a)
	second, _ := value.Num(b)
	return ok && first.Text == second.Text
}

// NumberAsString is a number or boolean against the string that holds it.
const NumberAsString Kind = "number-vs-string"

var numberAsString = Normalisation{
	Kind:          NumberAsString,
	Title:         "number against string",
	FalsePositive: "a setting that was switched off",
	Advice:        writeAsStored,
	wording:       "the type of a number or boolean",
}

func differInType(a, b value.Value) bool {
	bothNumeric := numeric(a) && numeric(b)
	return a.Kind != b.Kind && !bothNumeric
}

func numeric(v value.Value) bool { return v.Kind == value.Number || v.Form == value.MaybeNumber }

// meansUnset knows the providers that keep a number in a string, and write "null" for none.
func meansUnset(word, other value.Value) bool {
	if word.Kind != value.String || word.Text != "null" {
		return false
	}
	if other.Scalar() {
		return other.Text == "" || other.Text == "0"
	}
	return other.Kind == value.Null
}

// decimal is the pattern of the amount before a unit.
const decimal = `(\d+(?:\.\d+)?|\.\d+)`

// scaled multiplies a literal that matched decimal.
func scaled(literal string, factor *big.Rat) *big.Rat {
	amount, _ := new(big.Rat).SetString(literal)
	return amount.Mul(amount, factor)
}
