package factcheck

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/html"

	"hearsay/internal/format"
	"hearsay/thread"
)

// ownFields are those of a review. Any other field may hold reviews, as a feed's dataFeedElement and a page's @graph
// do, and is searched without being held in memory.
var ownFields = strings.Fields(`@type @id url name headline datePublished author publisher claimReviewed reviewRating
	text claimReview pageUrl publishDate claimReviewAuthor claimReviewMarkups`)

// object is one of JSON-LD, in which any value may stand alone or in a list.
type object map[string]jsontext.Value

func (f *File) readJSON(content io.Reader) error {
	guard, decoder := format.NewGuardedDecoder(content)
	var walk func() error
	walk = func() error {
		if guard.StartRecord(); decoder.PeekKind() != '{' {
			return format.EachItem(decoder, walk)
		}
		o := object{}
		err := format.EachMember(decoder, func(name string) error {
			if name = strings.TrimPrefix(name, "schema:"); !slices.Contains(ownFields, name) {
				return walk()
			}
			value, err := decoder.ReadValue()
			o[name] = value.Clone()
			return err
		})
		if err == nil {
			f.readObject(o)
		}
		return err
	}
	for {
		// Only between two values is the end of the file a bare io.EOF.
		if err := walk(); errors.Is(err, io.EOF) && decoder.StackDepth() == 0 {
			return nil
		} else if err != nil {
			return format.WithLine(err, decoder, guard)
		}
	}
}

func (f *File) readObject(o object) {
	if o["claimReviewed"] != nil || strings.HasSuffix(o.text("@type"), "ClaimReview") {
		f.add(thread.Check{
			Claim: o.text("claimReviewed"), Title: cmp.Or(o.text("name"), o.text("headline")),
			Rating: ratingOf(o.first("reviewRating")), URL: cmp.Or(o.text("url"), o.text("@id")),
			Publisher: cmp.Or(o.organisation("author"), o.organisation("publisher"), o.text("author")),
			Date:      o.text("datePublished"),
		})
	}
	for _, review := range o.all("claimReview") { // Google's claims:search and claims:imageSearch
		publisher := review.first("publisher")
		f.add(thread.Check{
			Claim: o.text("text"), Title: review.text("title"), Rating: review.text("textualRating"), URL: review.text("url"),
			Publisher: cmp.Or(publisher.text("name"), publisher.text("site")), Date: review.text("reviewDate"),
		})
	}
	for _, review := range o.all("claimReviewMarkups") { // Google's pages
		f.add(thread.Check{
			Claim: review.text("claimReviewed"), Rating: review.first("rating").text("textualRating"),
			URL: cmp.Or(review.text("url"), o.text("pageUrl")), Publisher: o.text("claimReviewAuthor"),
			Date: o.text("publishDate"),
		})
	}
}

// ratingOf gives a bare number with its scale, and no meaning: publishers' scales run both ways.
func ratingOf(rating object) string {
	words, value := cmp.Or(rating.text("alternateName"), rating.text("name")), rating.text("ratingValue")
	if words != "" || value == "" || value == "-1" {
		return words
	}
	return fmt.Sprintf("%s of %s", value, cmp.Or(rating.text("bestRating"), "5"))
}

func (o object) values(name string) (values []jsontext.Value) {
	if o[name].Kind() != '[' || json.Unmarshal(o[name], &values, format.Lenient) != nil {
		return []jsontext.Value{o[name]}
	}
	return values
}

func (o object) all(name string) (objects []object) {
	for _, value := range o.values(name) {
		var inner object
		if value.Kind() == '{' && json.Unmarshal(value, &inner, format.Lenient) == nil {
			objects = append(objects, inner)
		}
	}
	return objects
}

func (o object) first(name string) object { return append(o.all(name), nil)[0] }

// text is a field's first text, or the value or the name of its first object.
func (o object) text(name string) string {
	for _, value := range o.values(name) {
		if kind := value.Kind(); kind == '"' || kind == '0' {
			return format.ScalarOf(value).Trimmed()
		}
	}
	if inner := o.first(name); inner != nil {
		return cmp.Or(inner.text("@value"), inner.text("name"))
	}
	return ""
}

// organisation is the name in a field, unless that is a person's.
func (o object) organisation(name string) string {
	if o.first(name).text("@type") == "Person" {
		return ""
	}
	return o.text(name)
}

// readPage reads the JSON-LD of a saved web page.
func (f *File) readPage(content io.Reader) error {
	isLinkedData := func(a html.Attribute) bool {
		return a.Key == "type" && strings.HasPrefix(strings.ToLower(a.Val), "application/ld+json")
	}
	page := html.NewTokenizer(content)
	page.SetMaxBuf(format.MaxRecordSize)
	for page.Next() != html.ErrorToken {
		tag := page.Token()
		if tag.Data != "script" || !slices.ContainsFunc(tag.Attr, isLinkedData) || page.Next() != html.TextToken {
			continue
		}
		if script := page.Text(); bytes.Contains(script, []byte("claimReviewed")) {
			if err := f.readJSON(bytes.NewReader(script)); err != nil {
				return fmt.Errorf("in the page's JSON-LD, %w", err)
			}
		}
	}
	if errors.Is(page.Err(), io.EOF) {
		return nil
	}
	return page.Err()
}
