package model

// Twitter is the document twitter_status, the result of a search.
type Twitter struct {
	Statuses       []Tweet       `json:"statuses"`
	SearchMetadata TwitterSearch `json:"search_metadata"`
}

// TwitterSearch describes the query.
type TwitterSearch struct {
	CompletedIn float64 `json:"completed_in"`
	MaxID       int64   `json:"max_id"`
	MaxIDStr    string  `json:"max_id_str"`
	NextResults string  `json:"next_results"`
	Query       string  `json:"query"`
	RefreshURL  string  `json:"refresh_url"`
	Count       int64   `json:"count"`
	SinceID     int64   `json:"since_id"`
	SinceIDStr  string  `json:"since_id_str"`
}

// Tweet is a post. Its fields of type any are null throughout the document.
type Tweet struct {
	Metadata             TweetMetadata `json:"metadata"`
	CreatedAt            string        `json:"created_at"`
	ID                   int64         `json:"id"`
	IDStr                string        `json:"id_str"`
	Text                 string        `json:"text"`
	Source               string        `json:"source"`
	Truncated            bool          `json:"truncated"`
	InReplyToStatusID    *int64        `json:"in_reply_to_status_id"`
	InReplyToStatusIDStr *string       `json:"in_reply_to_status_id_str"`
	InReplyToUserID      *int64        `json:"in_reply_to_user_id"`
	InReplyToUserIDStr   *string       `json:"in_reply_to_user_id_str"`
	InReplyToScreenName  *string       `json:"in_reply_to_screen_name"`
	User                 TwitterUser   `json:"user"`
	Geo                  any           `json:"geo"`
	Coordinates          any           `json:"coordinates"`
	Place                any           `json:"place"`
	Contributors         any           `json:"contributors"`
	RetweetedStatus      *Tweet        `json:"retweeted_status,omitempty"`
	RetweetCount         int64         `json:"retweet_count"`
	FavoriteCount        int64         `json:"favorite_count"`
	Entities             TweetEntities `json:"entities"`
	Favorited            bool          `json:"favorited"`
	Retweeted            bool          `json:"retweeted"`
	PossiblySensitive    *bool         `json:"possibly_sensitive,omitempty"`
	Lang                 string        `json:"lang"`
}

// TweetMetadata says why a Tweet was found.
type TweetMetadata struct {
	ResultType      string `json:"result_type"`
	ISOLanguageCode string `json:"iso_language_code"`
}

// TwitterUser is the author of a Tweet.
type TwitterUser struct {
	ID                             int64               `json:"id"`
	IDStr                          string              `json:"id_str"`
	Name                           string              `json:"name"`
	ScreenName                     string              `json:"screen_name"`
	Location                       string              `json:"location"`
	Description                    string              `json:"description"`
	URL                            *string             `json:"url"`
	Entities                       TwitterUserEntities `json:"entities"`
	Protected                      bool                `json:"protected"`
	FollowersCount                 int64               `json:"followers_count"`
	FriendsCount                   int64               `json:"friends_count"`
	ListedCount                    int64               `json:"listed_count"`
	CreatedAt                      string              `json:"created_at"`
	FavoritesCount                 int64               `json:"favourites_count"`
	UTCOffset                      *int64              `json:"utc_offset"`
	TimeZone                       *string             `json:"time_zone"`
	GeoEnabled                     bool                `json:"geo_enabled"`
	Verified                       bool                `json:"verified"`
	StatusesCount                  int64               `json:"statuses_count"`
	Lang                           string              `json:"lang"`
	ContributorsEnabled            bool                `json:"contributors_enabled"`
	IsTranslator                   bool                `json:"is_translator"`
	IsTranslationEnabled           bool                `json:"is_translation_enabled"`
	ProfileBackgroundColor         string              `json:"profile_background_color"`
	ProfileBackgroundImageURL      string              `json:"profile_background_image_url"`
	ProfileBackgroundImageURLHTTPS string              `json:"profile_background_image_url_https"`
	ProfileBackgroundTile          bool                `json:"profile_background_tile"`
	ProfileImageURL                string              `json:"profile_image_url"`
	ProfileImageURLHTTPS           string              `json:"profile_image_url_https"`
	ProfileBannerURL               string              `json:"profile_banner_url,omitempty"`
	ProfileLinkColor               string              `json:"profile_link_color"`
	ProfileSidebarBorderColor      string              `json:"profile_sidebar_border_color"`
	ProfileSidebarFillColor        string              `json:"profile_sidebar_fill_color"`
	ProfileTextColor               string              `json:"profile_text_color"`
	ProfileUseBackgroundImage      bool                `json:"profile_use_background_image"`
	DefaultProfile                 bool                `json:"default_profile"`
	DefaultProfileImage            bool                `json:"default_profile_image"`
	Following                      bool                `json:"following"`
	FollowRequestSent              bool                `json:"follow_request_sent"`
	Notifications                  bool                `json:"notifications"`
}

// TwitterUserEntities holds the links in the texts of a TwitterUser.
type TwitterUserEntities struct {
	URL         *TwitterLinks `json:"url,omitempty"`
	Description TwitterLinks  `json:"description"`
}

// TwitterLinks holds the links in one text.
type TwitterLinks struct {
	URLs []TwitterLink `json:"urls"`
}

// TwitterLink is a shortened link and its place in a text.
type TwitterLink struct {
	URL         string  `json:"url"`
	ExpandedURL string  `json:"expanded_url"`
	DisplayURL  string  `json:"display_url"`
	Indices     []int64 `json:"indices"`
}

// TweetEntities holds what is marked up in the text of a Tweet.
type TweetEntities struct {
	Hashtags     []TweetTag     `json:"hashtags"`
	Symbols      []TweetTag     `json:"symbols"`
	URLs         []TwitterLink  `json:"urls"`
	UserMentions []TweetMention `json:"user_mentions"`
	Media        []TweetMedia   `json:"media,omitempty"`
}

// TweetTag is a hashtag or a stock symbol.
type TweetTag struct {
	Text    string  `json:"text"`
	Indices []int64 `json:"indices"`
}

// TweetMention is a reference to a user.
type TweetMention struct {
	ScreenName string  `json:"screen_name"`
	Name       string  `json:"name"`
	ID         int64   `json:"id"`
	IDStr      string  `json:"id_str"`
	Indices    []int64 `json:"indices"`
}

// TweetMedia is an attached picture.
type TweetMedia struct {
	ID                int64           `json:"id"`
	IDStr             string          `json:"id_str"`
	Indices           []int64         `json:"indices"`
	MediaURL          string          `json:"media_url"`
	MediaURLHTTPS     string          `json:"media_url_https"`
	URL               string          `json:"url"`
	DisplayURL        string          `json:"display_url"`
	ExpandedURL       string          `json:"expanded_url"`
	Type              string          `json:"type"`
	Sizes             TweetMediaSizes `json:"sizes"`
	SourceStatusID    int64           `json:"source_status_id,omitempty"`
	SourceStatusIDStr string          `json:"source_status_id_str,omitempty"`
}

// TweetMediaSizes lists the renditions of a picture.
type TweetMediaSizes struct {
	Medium TweetMediaSize `json:"medium"`
	Small  TweetMediaSize `json:"small"`
	Thumb  TweetMediaSize `json:"thumb"`
	Large  TweetMediaSize `json:"large"`
}

// TweetMediaSize is one rendition of a picture.
type TweetMediaSize struct {
	W      int64  `json:"w"`
	H      int64  `json:"h"`
	Resize string `json:"resize"`
}
