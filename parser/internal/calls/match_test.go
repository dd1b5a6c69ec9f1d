package calls

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

func TestProvidersThatShareATypeNameKeepTheirOwnSchemas(t *testing.T) {
	schemas := map[tracelog.SchemaKey]*value.Schema{
		{Provider: "example.com/one/db", Type: "db_user"}: {},
		{Provider: "example.com/two/db", Type: "db_user"}: {},
	}
	objects := []*Object{
		{Resource: &evidence.Resource{Address: "db_user.a", Provider: "example.com/one/db", Action: evidence.Update}, Wanted: true},
		{Resource: &evidence.Resource{Address: "db_user.b", Provider: "example.com/two/db", Action: evidence.Update}, Wanted: true},
	}
	matches := Match(&tracelog.Run{Recording: &tracelog.Recording{Schemas: schemas}}, &Loader{}, objects)
	for _, object := range objects {
		if matches.Found[object].Schema != schemas[tracelog.SchemaKey{Provider: object.Provider, Type: "db_user"}] {
			t.Errorf("%s has another provider's schema", object.Address)
		}
		if object.Detail != nil {
			t.Errorf("matching wrote into %s", object.Address)
		}
	}
}
