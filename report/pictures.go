package report

import (
	"context"
	"fmt"
	"runtime"

	"github.com/zonesim/zonesim/report/internal/chart"
	"github.com/zonesim/zonesim/sim/study"
	"golang.org/x/sync/errgroup"
)

// A picture is a chart, drawn.
type picture struct {
	*chart.Figure
	file string // without its extension
	// svg and png are the files. The page has svg too, or half where that fits, and phone.
	svg, png, half, phone []byte
}

// drawPictures draws the charts of each scenario. It asks name for a free file name for each.
func drawPictures(ctx context.Context, results *study.Results, name func(wanted string) string) ([][]*picture, error) {
	all := make([][]*picture, len(results.Scenarios))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	encode := func(into *[]byte, as func(note string) ([]byte, error), file string) {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				*into, err = as(chartMark(file))
			}
			return err
		})
	}
	for i, s := range results.Scenarios {
		prefix := ""
		if len(results.Scenarios) > 1 {
			prefix = chart.Slug(fmt.Sprint(i+1, " ", s.Name)) + "-"
		}
		halves, phones := chart.All(s, chart.Half), chart.All(s, chart.Phone)
		for k, figure := range chart.All(s, chart.Slide) {
			p := &picture{Figure: figure, file: name(prefix + figure.Name)}
			all[i] = append(all[i], p)
			encode(&p.svg, figure.SVG, p.file)
			encode(&p.png, figure.PNG, p.file)
			encode(&p.phone, phones[k].SVG, p.file)
			if k == 0 || figure.Place == chart.Paired {
				encode(&p.half, halves[k].SVG, p.file)
			}
		}
	}
	return all, group.Wait()
}

// chartMark is written into a chart's files. It names them, so that a copy
// that someone keeps under another name is theirs.
func chartMark(file string) string { return "zonesim chart " + file + ";" }
