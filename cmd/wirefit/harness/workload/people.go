package workload

import "github.com/wirefit/wirefit/cmd/wirefit/harness/workload/model"

func (s source) user() model.User {
	return model.User{ID: s.digits(1, 12), Name: s.fullName(), Email: s.email(), Age: int32(s.between(16, 90))}
}

func (s source) names() model.Names {
	return model.Names{Name: s.chinese(2, 4), Aliases: listOf(6, func() string { return s.chinese(9, 17) })}
}

func (s source) profile() model.Profile {
	return model.Profile{
		ID:        s.digits(3, 12),
		Username:  s.username(),
		Email:     s.email(),
		FullName:  s.fullName(),
		Bio:       s.phrase(0, 18, " "),
		Age:       int32(s.between(16, 90)),
		Active:    s.chance(75),
		Balance:   float64(s.digits(1, 7)) / 100,
		Followers: int32(s.digits(1, 6) - 1),
		LastLogin: s.unix(),
		Tags:      listOf(s.between(0, 6), func() string { return s.phrase(1, 2, "-") }),
		Address:   s.address(s.chance(15)),
	}
}

func (s source) users() model.Users {
	return model.Users{Total: s.digits(6, 7), Users: listOf(10_000, s.profile)}
}
