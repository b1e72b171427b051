// Package match finds like claims, by their sentence vectors and their words. Posts groups the posts on one
// rumour, and an Index finds a claim among fact-checks.
package match

import (
	"encoding/binary"
	"errors"
	"math"
)

// Claim is a text in the form in which it is compared.
type Claim struct {
	Language string
	// Unspaced says that most terms are of a script with no blanks, in which a term is a letter or two.
	Unspaced bool
	Terms    []Term
	// Multilingual is nil where the text has no words.
	Multilingual *Vector
	// English is from a model that knows English alone, and knows it better. Other texts have none.
	English *Vector
}

// version must rise with any change to the encoders, the terms or the stored form. Stores then embed their texts again.
const version = 1

var errStale = errors.New("a stored claim is damaged, or of another release")

// The sizes of a stored claim's parts, in bytes.
const (
	headerSize = 4
	vectorSize = 4 + dimensions
	termSize   = 6
)

// Bytes returns the claim as stores keep it: a header, the language, the vectors and the terms.
func (c Claim) Bytes() []byte {
	data := make([]byte, headerSize, headerSize+len(c.Language)+2*vectorSize+termSize*len(c.Terms))
	data[0], data[1] = version, byte(len(c.Language))
	if data = append(data, c.Language...); c.Unspaced {
		data[2] = 1
	}
	for _, v := range []*Vector{c.Multilingual, c.English} {
		if v == nil {
			break
		}
		data[3]++
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v.Scale))
		for _, value := range &v.Values {
			data = append(data, byte(value))
		}
	}
	for _, term := range c.Terms {
		data = append(binary.LittleEndian.AppendUint32(data, term.Hash), term.Count, term.Rarity)
	}
	return data
}

// Current reports whether Parse can read a stored claim. If not, its text must be embedded again.
func Current(data []byte) bool {
	if len(data) < headerSize || data[0] != version || data[3] > 2 {
		return false
	}
	terms := len(data) - headerSize - int(data[1]) - int(data[3])*vectorSize
	return terms >= 0 && terms%termSize == 0
}

// Parse reads what Claim.Bytes wrote.
func Parse(data []byte) (c Claim, err error) {
	if !Current(data) {
		return c, errStale
	}
	letters, vectors := int(data[1]), []**Vector{&c.Multilingual, &c.English}[:data[3]]
	c.Language, c.Unspaced, data = string(data[headerSize:][:letters]), data[2] == 1, data[headerSize+letters:]
	for _, place := range vectors {
		v := &Vector{Scale: math.Float32frombits(binary.LittleEndian.Uint32(data))}
		for i, value := range data[4:vectorSize] {
			v.Values[i] = int8(value)
		}
		*place, data = v, data[vectorSize:]
	}
	c.Terms = make([]Term, len(data)/termSize)
	for i := range c.Terms {
		term := data[i*termSize:]
		c.Terms[i] = Term{binary.LittleEndian.Uint32(term), term[4], term[5]}
	}
	return c, nil
}

// telling reports whether a text says enough to be compared. Strangers write "look at this" about anything.
func (c Claim) telling() bool {
	const rare, leastWords, leastUnspaced = 6 * sixteenths, 2, 6
	count := 0
	for _, term := range c.Terms {
		if term.Rarity >= rare {
			count++
		}
	}
	return c.Multilingual != nil && count >= leastWords && (!c.Unspaced || len(c.Terms) >= leastUnspaced)
}
