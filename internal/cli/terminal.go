package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"stile/internal/report"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func takesEscapes(file *os.File) bool { return isTerminal(file) && os.Getenv("TERM") != "dumb" }

func stdoutTerminal() report.Terminal {
	width, _, _ := term.GetSize(int(os.Stdout.Fd())) // A pipe has no width.
	return report.Terminal{Color: takesEscapes(os.Stdout) && os.Getenv("NO_COLOR") == "", Width: width}
}

const (
	// quietPeriod is how long a scan runs before it is worth a progress bar.
	quietPeriod = 500 * time.Millisecond
	barCells    = 20
	clearLine   = "\r\x1b[K"
)

// progressBar draws on standard error.
type progressBar struct {
	start time.Time
	drawn bool
}

func (p *progressBar) update(done, total int) {
	elapsed := time.Since(p.start)
	if elapsed < quietPeriod {
		return
	}
	percent := min(100*done/max(total, 1), 100)
	full := barCells * percent / 100
	fmt.Fprintf(os.Stderr, "%sScanning %s%s %3d%%  %ds", clearLine,
		strings.Repeat("█", full), strings.Repeat("░", barCells-full), percent, elapsed/time.Second)
	p.drawn = true
}

func (p *progressBar) clear() {
	if p.drawn {
		fmt.Fprint(os.Stderr, clearLine)
	}
}
