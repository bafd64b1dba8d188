package model

// Catalog is the document citm_catalog, the programme of a concert hall.
type Catalog struct {
	AreaNames                map[string]string       `json:"areaNames"`
	AudienceSubCategoryNames map[string]string       `json:"audienceSubCategoryNames"`
	BlockNames               map[string]string       `json:"blockNames"`
	Events                   map[string]CatalogEvent `json:"events"`
	Performances             []Performance           `json:"performances"`
	SeatCategoryNames        map[string]string       `json:"seatCategoryNames"`
	SubTopicNames            map[string]string       `json:"subTopicNames"`
	SubjectNames             map[string]string       `json:"subjectNames"`
	TopicNames               map[string]string       `json:"topicNames"`
	TopicSubTopics           map[string][]int64      `json:"topicSubTopics"`
	VenueNames               map[string]string       `json:"venueNames"`
}

// CatalogEvent is a production, which may be performed several times.
type CatalogEvent struct {
	Description *string `json:"description"`
	ID          int64   `json:"id"`
	Logo        *string `json:"logo"`
	Name        string  `json:"name"`
	SubTopicIDs []int64 `json:"subTopicIds"`
	SubjectCode *string `json:"subjectCode"`
	Subtitle    *string `json:"subtitle"`
	TopicIDs    []int64 `json:"topicIds"`
}

// Performance is one date of a CatalogEvent.
type Performance struct {
	EventID        int64          `json:"eventId"`
	ID             int64          `json:"id"`
	Logo           *string        `json:"logo"`
	Name           *string        `json:"name"`
	Prices         []SeatPrice    `json:"prices"`
	SeatCategories []SeatCategory `json:"seatCategories"`
	SeatMapImage   *string        `json:"seatMapImage"`
	Start          int64          `json:"start"`
	VenueCode      string         `json:"venueCode"`
}

// SeatPrice is what one audience pays for a SeatCategory.
type SeatPrice struct {
	Amount                int64 `json:"amount"`
	AudienceSubCategoryID int64 `json:"audienceSubCategoryId"`
	SeatCategoryID        int64 `json:"seatCategoryId"`
}

// SeatCategory is the areas that sell at one price.
type SeatCategory struct {
	Areas          []SeatArea `json:"areas"`
	SeatCategoryID int64      `json:"seatCategoryId"`
}

// SeatArea is a part of the hall.
type SeatArea struct {
	AreaID   int64   `json:"areaId"`
	BlockIDs []int64 `json:"blockIds"`
}
