package results

import (
	"time"

	"hearsay/internal/model"
	"hearsay/internal/report"
	"hearsay/thread"
)

// The points at which early detection looks at a thread.
var (
	earlyPosts   = []int{1, 2, 5, 10, 20, 40, 80}
	earlyMinutes = []int{1, 5, 15, 60, 240, 720, 1440}
)

// Tally counts the threads at one cut.
type Tally struct{ Right, All int }

// EarlyCuts lists what cuts a thread short: by posts, then by minutes.
func EarlyCuts() (cuts []func(thread.Thread) thread.Thread) {
	for _, posts := range earlyPosts {
		cuts = append(cuts, func(t thread.Thread) thread.Thread { return t.First(posts) })
	}
	for _, minutes := range earlyMinutes {
		cuts = append(cuts, func(t thread.Thread) thread.Thread { return t.Within(time.Duration(minutes) * time.Minute) })
	}
	return cuts
}

// earlyOf sums the folds' tallies, or else takes dev's.
func earlyOf(stages []Stage) *model.Early {
	for _, split := range model.Splits {
		sums := make([]Tally, len(earlyPosts)+len(earlyMinutes))
		for _, s := range stages {
			for i, one := range s.Early[split] {
				sums[i] = Tally{sums[i].Right + one.Right, sums[i].All + one.All}
			}
		}
		points := func(limits []int, sums []Tally) (points []model.EarlyPoint) {
			for i, limit := range limits {
				points = append(points, model.EarlyPoint{Limit: limit, Accuracy: float64(sums[i].Right) / float64(sums[i].All)})
			}
			return points
		}
		if sums[0].All > 0 {
			return &model.Early{ByPosts: points(earlyPosts, sums), ByMinutes: points(earlyMinutes, sums[len(earlyPosts):])}
		}
	}
	return nil
}

// EarlyCharts draws named curves against posts and against time, keyed by file name.
func EarlyCharts(names []string, curves []*model.Early) map[string]report.Chart {
	posts := report.Chart{
		Title: "Early detection by posts", XLabel: "posts seen, the source included", YLabel: "accuracy",
	}
	hours := report.Chart{Title: "Early detection by time", XLabel: "hours since the source", YLabel: "accuracy"}
	series := func(name string, points []model.EarlyPoint, unit float64) report.Series {
		line := report.Series{Name: name}
		for _, point := range points {
			line.X, line.Y = append(line.X, float64(point.Limit)/unit), append(line.Y, point.Accuracy)
		}
		return line
	}
	for i, curve := range curves {
		if curve != nil {
			posts.Series = append(posts.Series, series(names[i], curve.ByPosts, 1))
			hours.Series = append(hours.Series, series(names[i], curve.ByMinutes, 60))
		}
	}
	if len(posts.Series) == 0 {
		return nil
	}
	return map[string]report.Chart{"early-by-posts.svg": posts, "early-by-time.svg": hours}
}
