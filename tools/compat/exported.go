package main

import (
	"fmt"
	"go/types"
	"strings"
)

// exported lists what a package promises: each name, field and method, with its type.
func exported(p *types.Package) map[string]string {
	promises := map[string]string{}
	for _, name := range p.Scope().Names() {
		switch object := p.Scope().Lookup(name); typed := object.(type) {
		case *types.Const:
			promises[name] = "const " + spell(object.Type()) + " " + typed.Val().ExactString()
		case *types.TypeName:
			if promises[name] = "type"; object.Exported() {
				addMembers(promises, name, object.Type())
			}
		default:
			promises[name] = spell(object.Type())
		}
		if !p.Scope().Lookup(name).Exported() {
			delete(promises, name)
		}
	}
	return promises
}

func addMembers(promises map[string]string, name string, t types.Type) {
	if types.Comparable(t) {
		promises[name+" =="] = "comparable"
	}
	for receiver, of := range map[string]types.Type{name: t, "(*" + name + ")": types.NewPointer(t)} {
		for method := range types.NewMethodSet(of).Methods() {
			if method.Obj().Exported() {
				promises[receiver+"."+method.Obj().Name()] = spell(method.Type())
			}
		}
	}
	switch under := t.Underlying().(type) {
	case *types.Struct: // only its own fields, since a literal can name no promoted one
		for field := range under.Fields() {
			if field.Exported() {
				promises[name+"."+field.Name()] = spell(field.Type())
			}
		}
	case *types.Interface: // one more method would break those who implement it
		promises[name] = fmt.Sprintf("an interface of %d methods", under.NumMethods())
	default:
		promises[name] = spell(under)
	}
}

// spell leaves out the names of parameters, and of packages, since a type may move behind an alias.
func spell(t types.Type) string {
	signature, isFunction := t.(*types.Signature)
	if !isFunction {
		return types.TypeString(t, func(*types.Package) string { return "" })
	}
	list := func(tuple *types.Tuple) string {
		var spelt []string
		for variable := range tuple.Variables() {
			spelt = append(spelt, spell(variable.Type()))
		}
		return strings.Join(spelt, ", ")
	}
	dots := map[bool]string{true: "..."}[signature.Variadic()]
	return fmt.Sprintf("func(%s%s) (%s)", list(signature.Params()), dots, list(signature.Results()))
}
