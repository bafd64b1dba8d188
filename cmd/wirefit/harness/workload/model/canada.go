package model

// Canada is the document canada_geometry, a GeoJSON feature collection.
type Canada struct {
	Type     string       `json:"type"`
	Features []GeoFeature `json:"features"`
}

// GeoFeature is a named shape.
type GeoFeature struct {
	Type       string        `json:"type"`
	Properties GeoProperties `json:"properties"`
	Geometry   GeoPolygon    `json:"geometry"`
}

// GeoProperties describes a GeoFeature.
type GeoProperties struct {
	Name string `json:"name"`
}

// GeoPolygon is a list of rings, each a list of longitude and latitude pairs.
type GeoPolygon struct {
	Type        string         `json:"type"`
	Coordinates [][][2]float64 `json:"coordinates"`
}
