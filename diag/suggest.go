package diag

import (
	"fmt"

	"github.com/agnivade/levenshtein"
)

// Suggest returns "did you mean X?" for the known name that a mistyped one is nearest to,
// or "" if none is near.
func Suggest(typed string, known []string) string {
	nearest, distance := "", max(2, len(typed)/3)+1
	for _, name := range known {
		if d := levenshtein.ComputeDistance(typed, name); d < distance && d < len(typed) {
			nearest, distance = name, d
		}
	}
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %s?", nearest)
}

// Unknown is the error for a name that is none of the known ones of its kind.
func Unknown(kind, typed string, known []string) error {
	if hint := Suggest(typed, known); hint != "" {
		return fmt.Errorf("unknown %s %q; %s", kind, typed, hint)
	}
	return fmt.Errorf("unknown %s %q", kind, typed)
}
