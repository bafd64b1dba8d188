// Package model declares the Go types of the standard workloads.
//
// The package is copied for each code generator, so it holds only plain types
// with tags: no methods, and no imports beyond the standard library. The
// types of the workloads that every format takes are all in records.go.
package model

import (
	"database/sql"
	"encoding/json"
	"time"
)

// State is the state of a job as an enum.
type State int32

// User is the smallest record.
type User struct {
	ID    int64  `json:"id" protobuf:"1"`
	Name  string `json:"name" protobuf:"2"`
	Email string `json:"email" protobuf:"3"`
	Age   int32  `json:"age" protobuf:"4"`
}

// Names is a record of Chinese text.
type Names struct {
	Name    string   `json:"name" protobuf:"1"`
	Aliases []string `json:"aliases" protobuf:"2"`
}

// Order is a purchase. CreatedAt is in Unix seconds.
type Order struct {
	ID         string  `json:"id" protobuf:"1"`
	UserID     int64   `json:"user_id" protobuf:"2"`
	Items      []Item  `json:"items" protobuf:"3"`
	TotalPrice float64 `json:"total_price" protobuf:"4"`
	Status     string  `json:"status" protobuf:"5"`
	CreatedAt  int64   `json:"created_at" protobuf:"6"`
	Address    Address `json:"address" protobuf:"7"`
}

// Item is a line of an Order.
type Item struct {
	ProductID string  `json:"product_id" protobuf:"1"`
	Name      string  `json:"name" protobuf:"2"`
	Quantity  int32   `json:"quantity" protobuf:"3"`
	Price     float64 `json:"price" protobuf:"4"`
}

// Address is a postal address.
type Address struct {
	Province string `json:"province" protobuf:"1"`
	City     string `json:"city" protobuf:"2"`
	Street   string `json:"street" protobuf:"3"`
	Zipcode  string `json:"zipcode" protobuf:"4"`
}

// Fields is a flat record, held in a map.
type Fields map[string]string

// Profile is an account of twelve fields.
type Profile struct {
	ID        int64    `json:"id" protobuf:"1"`
	Username  string   `json:"username" protobuf:"2"`
	Email     string   `json:"email" protobuf:"3"`
	FullName  string   `json:"full_name" protobuf:"4"`
	Bio       string   `json:"bio" protobuf:"5"`
	Age       int32    `json:"age" protobuf:"6"`
	Active    bool     `json:"active" protobuf:"7"`
	Balance   float64  `json:"balance" protobuf:"8"`
	Followers int32    `json:"followers" protobuf:"9"`
	LastLogin int64    `json:"last_login" protobuf:"10"`
	Tags      []string `json:"tags" protobuf:"11"`
	Address   Address  `json:"address" protobuf:"12"`
}

// Users is a page of many profiles.
type Users struct {
	Total int64     `json:"total" protobuf:"1"`
	Users []Profile `json:"users" protobuf:"2"`
}

// Click is an analytics event.
type Click struct {
	EventID    string         `json:"event_id" protobuf:"1"`
	UserID     int64          `json:"user_id" protobuf:"2"`
	Time       time.Time      `json:"time" protobuf:"3"`
	Action     string         `json:"action" protobuf:"4"`
	URL        string         `json:"url" protobuf:"5"`
	Referrer   sql.NullString `json:"referrer" protobuf:"6"`
	Campaign   sql.NullString `json:"campaign" protobuf:"7"`
	UserAgent  string         `json:"user_agent" protobuf:"8"`
	Comment    string         `json:"comment" protobuf:"9"`
	DurationMs int32          `json:"duration_ms" protobuf:"10"`
}

// Log is a batch of events from one process.
type Log struct {
	Service string     `json:"service" protobuf:"1"`
	Host    string     `json:"host" protobuf:"2"`
	Events  []LogEvent `json:"events" protobuf:"3"`
}

// LogEvent is an entry of a Log. Timestamp is in Unix microseconds.
type LogEvent struct {
	Timestamp int64             `json:"timestamp" protobuf:"1"`
	Level     string            `json:"level" protobuf:"2"`
	Message   string            `json:"message" protobuf:"3"`
	Labels    map[string]string `json:"labels" protobuf:"4"`
	Latencies []int64           `json:"latencies" protobuf:"5"`
}

// Config is a tree of settings.
type Config struct {
	Name      string   `json:"name" protobuf:"1"`
	Enabled   bool     `json:"enabled" protobuf:"2"`
	TimeoutMs int32    `json:"timeout_ms" protobuf:"3"`
	Weight    float64  `json:"weight" protobuf:"4"`
	Value     string   `json:"value,omitempty" protobuf:"5"`
	Children  []Config `json:"children,omitempty" protobuf:"6"`
}

// Floats holds readings rounded to a few decimals and results at full precision.
type Floats struct {
	Short []float64 `json:"short" protobuf:"1"`
	Full  []float64 `json:"full" protobuf:"2"`
}

// Splice is an envelope around parts that are already encoded.
type Splice struct {
	ID       string            `json:"id" protobuf:"1"`
	Topic    string            `json:"topic" protobuf:"2"`
	Sequence int64             `json:"sequence" protobuf:"3"`
	Header   json.RawMessage   `json:"header" protobuf:"4"`
	Parts    []json.RawMessage `json:"parts" protobuf:"5"`
}

// Upload is a file with the orders that it belongs to.
type Upload struct {
	ID       string  `json:"id" protobuf:"1"`
	Filename string  `json:"filename" protobuf:"2"`
	Orders   []Order `json:"orders" protobuf:"3"`
	Payload  []byte  `json:"payload" protobuf:"4"`
}

// StatusStrings is a batch of jobs whose states are spelled out.
type StatusStrings struct {
	Jobs []JobString `json:"jobs" protobuf:"1"`
}

// JobString is a job of StatusStrings.
type JobString struct {
	ID    int64  `json:"id" protobuf:"1"`
	State string `json:"state" protobuf:"2"`
}

// StatusEnums is StatusStrings with the states as numbers.
type StatusEnums struct {
	Jobs []JobEnum `json:"jobs" protobuf:"1"`
}

// JobEnum is a job of StatusEnums.
type JobEnum struct {
	ID    int64 `json:"id" protobuf:"1"`
	State State `json:"state" protobuf:"2"`
}
