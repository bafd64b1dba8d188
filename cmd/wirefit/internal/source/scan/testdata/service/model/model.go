package model

import "encoding/json"

type (
	Order struct{ ID, Total, Lines int }
	User  struct{ Name string }
	Event struct{ Payload any }

	Page[T any] struct{ Items []T }
)

func (u *User) UnmarshalJSON(data []byte) error {
	type plain User
	return json.Unmarshal(data, (*plain)(u)) // encoding/json decodes model.plain
}
