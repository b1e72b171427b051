package browsertest

import (
	"context"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// Step is something that a user does.
type Step = chromedp.Action[chromedp.Void]

// poll returns what a script makes of the element e, once that is in sight and the script gives more than null.
func poll[T any](ctx context.Context, selector, script string) (T, error) {
	var found *T
	expression := fmt.Sprintf(`(e => e?.checkVisibility() ? %s : null)(document.querySelector(%q))`, script, selector)
	if !Eventually(func() bool {
		found, _ = chromedp.Run(ctx, chromedp.Evaluate[*T](expression)) // it fails while a page loads
		return found != nil
	}) {
		return *new(T), fmt.Errorf("%s is absent, hidden or covered", selector)
	}
	return *found, nil
}

// WaitFor waits until an element is shown.
func WaitFor(selector string) Step { return await(selector, "true") }

func await(selector, script string) Step {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := poll[bool](ctx, selector, script)
		return err
	})
}

// Type types at the end of a field.
func Type(selector, keys string) Step {
	return chromedp.Steps(await(selector, `(e.focus(), e.setSelectionRange(e.value.length, e.value.length), true)`),
		chromedp.KeyEvent(keys))
}

// Click scrolls to an element, and clicks it once nothing covers it.
func Click(selector string) Step {
	return onSpot(selector, func(x, y float64) []Step { return press(x, y, 1) })
}

// DoubleClick clicks twice on one spot, as a mouse does, with some steps between the two.
func DoubleClick(selector string, between ...Step) Step {
	return onSpot(selector, func(x, y float64) []Step { return slices.Concat(press(x, y, 1), between, press(x, y, 2)) })
}

func onSpot(selector string, act func(x, y float64) []Step) Step {
	const spot = `(e.scrollIntoView({block: "start"}), (r => [r.x + r.width / 2, r.y + Math.min(r.height / 2, 9)])
		(e.getClientRects()[0]))`
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		const ifUncovered = `(at => e.contains(document.elementFromPoint(...at)) ? at : null)`
		at, err := poll[[2]float64](ctx, selector, ifUncovered+"("+spot+")")
		if err != nil {
			return err
		}
		return chromedp.Do(ctx, act(at[0], at[1])...)
	})
}

func press(x, y float64, count int64) (steps []Step) {
	for _, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
		event := input.DispatchMouseEventParams{Type: kind, X: x, Y: y, Button: "left", ClickCount: count}
		steps = append(steps, Command(input.DispatchMouseEvent, event))
	}
	return steps
}
