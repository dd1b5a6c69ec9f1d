package tracelog

import "github.com/tftrace/tftrace/parser/internal/apilog"

// apiLog returns where the API's requests and responses go, and whether they are an apply's.
func (s *stream) apiLog() (log *apilog.Log, applying bool) {
	if s.run == nil {
		return nil, false
	}
	if s.run.API == nil {
		s.run.API = &apilog.Log{}
	}
	return s.run.API, s.run.Applies()
}
