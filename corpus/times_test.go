package corpus

import (
	"testing"
	"time"

	"hearsay/internal/format"
)

func TestEveryWrittenDateGoesWithEveryClock(t *testing.T) {
	day := time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC)
	const evening = 18*time.Hour + 4*time.Minute
	for _, date := range []string{
		"Feb 29, 2024", "February 29, 2024", "29 Feb 2024", "29 FEBRUARY 2024", "29-Feb-2024", "29.02.2024", "29/2/2024",
	} {
		for clock, since := range map[string]time.Duration{
			"": 0, " 18:04": evening, " 18:04:09": evening + 9*time.Second, ", 6:04 pm": evening,
			" at 6:04:09\u202fPM": evening + 9*time.Second, " 12:04 AM": 4 * time.Minute,
		} {
			c := must(upload(Options{}, "in.csv", "comment,date\nWho,\""+date+clock+`"`))
			posts := c.Threads[0].Posts
			equal(t, date+clock, posts[len(posts)-1].Time, day.Add(since))
		}
	}
}

func TestAWrittenDateIsNotGuessed(t *testing.T) {
	for _, text := range []format.Scalar{"30 Feb 2024", "5 Nov 24", "5 Nov 2024 25:00", "5 Nov 2024 18:04 EST",
		"5 Nov 0000"} {
		_, err := text.Time()
		wantError(t, err, "is unclear")
	}
}
