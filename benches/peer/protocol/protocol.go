// Package protocol connects a peer to the benchmark, with one line of JSON for each request and response.
package protocol

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"time"
)

// ExitOnError ends the program if err is not nil.
func ExitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Serve answers requests until standard input ends. A request of the type Workload goes to load, and is answered with
// the result of the returned operation. {"runs"} repeats that operation, and is answered with the elapsed milliseconds.
func Serve[Workload, Result any](load func(Workload) func() Result, format func(Result) any) {
	requests, responses := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var runOperation func() Result
	for {
		var line json.RawMessage
		err := requests.Decode(&line)
		if errors.Is(err, io.EOF) {
			return
		}
		ExitOnError(err)
		var timing struct{ Runs int }
		ExitOnError(json.Unmarshal(line, &timing))
		if timing.Runs == 0 {
			var workload Workload
			ExitOnError(json.Unmarshal(line, &workload))
			runOperation = load(workload)
			ExitOnError(responses.Encode(format(runOperation())))
			continue
		}
		start := time.Now()
		for range timing.Runs {
			runOperation()
		}
		ExitOnError(responses.Encode(time.Since(start).Seconds() * 1000))
	}
}
