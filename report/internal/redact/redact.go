// Package redact takes absolute paths and subscription ids out of what is about to be shared.
package redact

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/zonesim/zonesim/scenarios"
)

// Copy returns value with every string in it redacted, so that a field added
// later cannot leak. Strings that differed still do, since results refer to each
// other by name. Parts without strings are shared with the original.
func Copy[T any](value T) T {
	r := redactor{ids: map[string]int{}, folders: map[string]map[string]int{}}
	return r.copy(reflect.ValueOf(value)).Interface().(T)
}

// A redactor numbers what it has replaced, in the order in which it met them.
type redactor struct {
	ids     map[string]int
	folders map[string]map[string]int // by the name of the file in them
}

func numberOf(numbers map[string]int, key string) int {
	if numbers[key] == 0 {
		numbers[key] = len(numbers) + 1
	}
	return numbers[key]
}

// A path starts after anything but a word or another path. Only one that ends in a
// data file may have spaces in its folders, since in prose those would swallow a sentence.
const (
	beforePath  = `(^|[^\pL\pN_/\\.<)%\]}~])`
	pathRoot    = `(?:file:///|[A-Za-z]:[/\\]+|~/|\\{2,}|/)`
	toDataFile  = `((?:[^\s/\\"][^\n"]*?[/\\])??)([^\s/\\"][^/\\"\n]*?\.(?i:csv|tsv|txt|json|toml)\b)`
	toOtherFile = `((?:[^\s/\\"',]+[/\\]+)+)([^\s/\\"',\])}` + "`" + `]*)`
)

var (
	absolutePaths = []*regexp.Regexp{regexp.MustCompile(beforePath + pathRoot + toDataFile), regexp.MustCompile(beforePath + pathRoot + toOtherFile)}
	separators    = regexp.MustCompile(`[/\\]+`)
)

func (r *redactor) text(text string) string {
	if strings.ContainsAny(text, `/\`) {
		for _, pattern := range absolutePaths {
			text = pattern.ReplaceAllStringFunc(text, func(match string) string { return r.path(pattern.FindStringSubmatch(match)) })
		}
	}
	if strings.Count(text, "-") >= 4 {
		text = scenarios.SubscriptionID.ReplaceAllStringFunc(text, func(id string) string { return fmt.Sprint("ID", numberOf(r.ids, id)) })
	}
	return text
}

// path leaves the name of the file, and a made-up folder if another file has that name too.
func (r *redactor) path(parts []string) string {
	before, folder, file := parts[1], separators.ReplaceAllString(parts[2], "/"), parts[3]
	if r.folders[file] == nil {
		r.folders[file] = map[string]int{}
	}
	if n := numberOf(r.folders[file], folder); n > 1 {
		return fmt.Sprintf("%sfolder-%d/%s", before, n, file)
	}
	return before + file
}

func (r *redactor) copy(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	switch kind := v.Kind(); {
	case v.IsZero():
	case kind == reflect.String:
		copied.SetString(r.text(v.String()))
	case kind == reflect.Interface:
		copied.Set(r.copy(v.Elem()))
	case kind == reflect.Pointer:
		copied.Set(r.copy(v.Elem()).Addr())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			copied.Field(i).Set(r.copy(v.Field(i)))
		}
	case kind == reflect.Slice && v.Type().Elem().Kind() > reflect.Float64:
		copied.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			copied.Index(i).Set(r.copy(v.Index(i)))
		}
	case kind == reflect.Map:
		copied.Set(reflect.MakeMapWithSize(v.Type(), v.Len()))
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, key := range keys {
			copied.SetMapIndex(r.copy(key), r.copy(v.MapIndex(key)))
		}
	}
	return copied
}
