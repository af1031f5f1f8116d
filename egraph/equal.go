package egraph

import (
	"math"
	"reflect"
)

// defaultEqual returns the comparison for facts of type T. Under plain ==, a
// fact that holds a NaN would change for ever, and one that holds a slice would panic.
func defaultEqual[T any]() func(a, b T) bool {
	if plainlyComparable(reflect.TypeFor[T]()) {
		return func(a, b T) bool { return any(a) == any(b) }
	}
	return func(a, b T) bool { return sameValue(reflect.ValueOf(&a).Elem(), reflect.ValueOf(&b).Elem()) }
}

// plainlyComparable reports whether == on a type always agrees with sameValue.
func plainlyComparable(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128, reflect.Interface:
		return false
	case reflect.Array:
		return plainlyComparable(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !plainlyComparable(field.Type) {
				return false
			}
		}
	}
	return t.Comparable()
}

// sameValue compares two values of one type.
func sameValue(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Float32, reflect.Float64:
		return sameFloat(a.Float(), b.Float())
	case reflect.Complex64, reflect.Complex128:
		x, y := a.Complex(), b.Complex()
		return sameFloat(real(x), real(y)) && sameFloat(imag(x), imag(y))
	case reflect.Interface:
		if a.IsNil() || b.IsNil() {
			return a.IsNil() == b.IsNil()
		}
		return a.Elem().Type() == b.Elem().Type() && sameValue(a.Elem(), b.Elem())
	case reflect.Array, reflect.Slice:
		return a.Len() == b.Len() && sameParts(a, b, a.Len(), reflect.Value.Index)
	case reflect.Struct:
		return sameParts(a, b, a.NumField(), reflect.Value.Field)
	case reflect.Map:
		return sameMap(a, b)
	}
	return a.Equal(b)
}

func sameFloat(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) }

func sameParts(a, b reflect.Value, count int, part func(reflect.Value, int) reflect.Value) bool {
	for i := range count {
		if !sameValue(part(a, i), part(b, i)) {
			return false
		}
	}
	return true
}

func sameMap(a, b reflect.Value) bool {
	for key, value := range a.Seq2() {
		other := b.MapIndex(key)
		if !other.IsValid() || !sameValue(value, other) {
			return false
		}
	}
	return a.Len() == b.Len()
}
