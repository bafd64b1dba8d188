package model

// Source is the document golang_source, the change history of a source tree.
type Source struct {
	Tree     SourceNode `json:"tree"`
	Username string     `json:"username"`
}

// SourceNode is a file or folder of a Source.
type SourceNode struct {
	Name     string       `json:"name"`
	Kids     []SourceNode `json:"kids"`
	CLWeight float64      `json:"cl_weight"`
	Touches  int64        `json:"touches"`
	MinT     int64        `json:"min_t"`
	MaxT     int64        `json:"max_t"`
	MeanT    int64        `json:"mean_t"`
}
