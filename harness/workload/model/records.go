// Package model declares the Go types of the standard workloads.
//
// The package is copied for each code generator, so it holds only plain types
// with tags: no methods, and no imports beyond the standard library.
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
	ID    int64  `json:"id"`
	Name  string `json:"name"`
	Email string `json:"email"`
	Age   int32  `json:"age"`
}

// Names is a record of Chinese text.
type Names struct {
	Name    string   `json:"name"`
	Aliases []string `json:"aliases"`
}

// Order is a purchase. CreatedAt is in Unix seconds.
type Order struct {
	ID         string  `json:"id"`
	UserID     int64   `json:"user_id"`
	Items      []Item  `json:"items"`
	TotalPrice float64 `json:"total_price"`
	Status     string  `json:"status"`
	CreatedAt  int64   `json:"created_at"`
	Address    Address `json:"address"`
}

// Item is a line of an Order.
type Item struct {
	ProductID string  `json:"product_id"`
	Name      string  `json:"name"`
	Quantity  int32   `json:"quantity"`
	Price     float64 `json:"price"`
}

// Address is a postal address.
type Address struct {
	Province string `json:"province"`
	City     string `json:"city"`
	Street   string `json:"street"`
	Zipcode  string `json:"zipcode"`
}

// Profile is an account of twelve fields.
type Profile struct {
	ID        int64    `json:"id"`
	Username  string   `json:"username"`
	Email     string   `json:"email"`
	FullName  string   `json:"full_name"`
	Bio       string   `json:"bio"`
	Age       int32    `json:"age"`
	Active    bool     `json:"active"`
	Balance   float64  `json:"balance"`
	Followers int32    `json:"followers"`
	LastLogin int64    `json:"last_login"`
	Tags      []string `json:"tags"`
	Address   Address  `json:"address"`
}

// Users is a page of many profiles.
type Users struct {
	Total int64     `json:"total"`
	Users []Profile `json:"users"`
}

// Click is an analytics event.
type Click struct {
	EventID    string         `json:"event_id"`
	UserID     int64          `json:"user_id"`
	Time       time.Time      `json:"time"`
	Action     string         `json:"action"`
	URL        string         `json:"url"`
	Referrer   sql.NullString `json:"referrer"`
	Campaign   sql.NullString `json:"campaign"`
	UserAgent  string         `json:"user_agent"`
	Comment    string         `json:"comment"`
	DurationMs int32          `json:"duration_ms"`
}

// Log is a batch of events from one process.
type Log struct {
	Service string     `json:"service"`
	Host    string     `json:"host"`
	Events  []LogEvent `json:"events"`
}

// LogEvent is an entry of a Log. Timestamp is in Unix microseconds.
type LogEvent struct {
	Timestamp int64             `json:"timestamp"`
	Level     string            `json:"level"`
	Message   string            `json:"message"`
	Labels    map[string]string `json:"labels"`
	Latencies []int64           `json:"latencies"`
}

// Config is a tree of settings.
type Config struct {
	Name      string   `json:"name"`
	Enabled   bool     `json:"enabled"`
	TimeoutMs int32    `json:"timeout_ms"`
	Weight    float64  `json:"weight"`
	Value     string   `json:"value,omitempty"`
	Children  []Config `json:"children,omitempty"`
}

// Floats holds readings rounded to a few decimals and results at full precision.
type Floats struct {
	Short []float64 `json:"short"`
	Full  []float64 `json:"full"`
}

// Splice is an envelope around parts that are already encoded.
type Splice struct {
	ID       string            `json:"id"`
	Topic    string            `json:"topic"`
	Sequence int64             `json:"sequence"`
	Header   json.RawMessage   `json:"header"`
	Parts    []json.RawMessage `json:"parts"`
}

// Upload is a file with the orders that it belongs to.
type Upload struct {
	ID       string  `json:"id"`
	Filename string  `json:"filename"`
	Orders   []Order `json:"orders"`
	Payload  []byte  `json:"payload"`
}

// StatusStrings is a batch of jobs whose states are spelled out.
type StatusStrings struct {
	Jobs []JobString `json:"jobs"`
}

// JobString is a job of StatusStrings.
type JobString struct {
	ID    int64  `json:"id"`
	State string `json:"state"`
}

// StatusEnums is StatusStrings with the states as numbers.
type StatusEnums struct {
	Jobs []JobEnum `json:"jobs"`
}

// JobEnum is a job of StatusEnums.
type JobEnum struct {
	ID    int64 `json:"id"`
	State State `json:"state"`
}
