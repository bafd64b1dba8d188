//go:build interop

package main

import "github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"

// A reader visits every field of a message, in the order of declaration. It adds
// them up, and if keep is set it lists them too.
type reader struct {
	sum    int64
	keep   bool
	fields []any
}

// fieldsOf lists the fields of v as strings, bools and float64s. The workloads'
// integers have at most 12 digits, so they stay exact.
func fieldsOf(v any) []any {
	r := reader{keep: true}
	r.message(v)
	return r.fields
}

func (r *reader) message(v any) {
	switch v := v.(type) {
	case *model.Order:
		r.order(v)
	case *model.Users:
		r.integer(v.Total)
		for i := range v.Users {
			r.profile(&v.Users[i])
		}
	}
}

func (r *reader) order(o *model.Order) {
	r.text(o.ID)
	r.integer(o.UserID)
	for _, item := range o.Items {
		r.text(item.ProductID)
		r.text(item.Name)
		r.integer(int64(item.Quantity))
		r.float(item.Price)
	}
	r.float(o.TotalPrice)
	r.text(o.Status)
	r.integer(o.CreatedAt)
	r.address(&o.Address)
}

func (r *reader) profile(p *model.Profile) {
	r.integer(p.ID)
	r.text(p.Username)
	r.text(p.Email)
	r.text(p.FullName)
	r.text(p.Bio)
	r.integer(int64(p.Age))
	r.flag(p.Active)
	r.float(p.Balance)
	r.integer(int64(p.Followers))
	r.integer(p.LastLogin)
	for _, tag := range p.Tags {
		r.text(tag)
	}
	r.address(&p.Address)
}

func (r *reader) address(a *model.Address) {
	r.text(a.Province)
	r.text(a.City)
	r.text(a.Street)
	r.text(a.Zipcode)
}

func (r *reader) text(v string)   { addField(r, int64(len(v)), v) }
func (r *reader) integer(v int64) { addField(r, v, float64(v)) }
func (r *reader) float(v float64) { addField(r, int64(v), v) }

func (r *reader) flag(v bool) {
	if v {
		r.sum++
	}
	addField(r, 0, v)
}

func addField[T any](r *reader, term int64, v T) {
	r.sum += term
	if r.keep {
		r.fields = append(r.fields, v)
	}
}
