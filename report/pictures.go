package report

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/zonesim/zonesim/report/internal/chart"
	"github.com/zonesim/zonesim/sim/study"
)

// A picture is a chart, drawn.
type picture struct {
	*chart.Figure
	file     string // without its extension
	svg, png []byte
}

// drawPictures draws the charts of each scenario. It asks name for a free file name for each.
func drawPictures(ctx context.Context, results *study.Results, name func(wanted string) string) ([][]*picture, error) {
	all := make([][]*picture, len(results.Scenarios))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range results.Scenarios {
		prefix := ""
		if len(results.Scenarios) > 1 {
			prefix = chart.Slug(fmt.Sprint(i+1, " ", s.Name)) + "-"
		}
		for _, figure := range chart.All(s) {
			p := &picture{Figure: figure, file: name(prefix + figure.Name)}
			all[i] = append(all[i], p)
			group.Go(func() (err error) {
				if err = ctx.Err(); err == nil {
					p.svg, err = figure.SVG(chartMark(p.file))
				}
				if err == nil {
					p.png, err = figure.PNG(chartMark(p.file))
				}
				return err
			})
		}
	}
	return all, group.Wait()
}

// chartMark is written into a chart's files. It names them, so that a copy
// that someone keeps under another name is theirs.
func chartMark(file string) string { return "zonesim chart " + file + ";" }
