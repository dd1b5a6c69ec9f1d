package apilog

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/value"
)

// This file finds an object's messages where they name no provider call. The URL or the body must then name the object.

// identity is what a body says of whose it is.
type identity struct{ id, name, selfLink, uid, namespace, kind string }

// identityOf reads an object's members, and returns the lists among them.
func identityOf(object gjson.Result) (found identity, lists []gjson.Result) {
	for key, item := range object.ForEach {
		switch key.Str {
		case "id":
			found.id = item.String()
		case "name":
			found.name = item.Str
		case "selfLink":
			found.selfLink = item.Str
		case "kind":
			found.kind = item.Str
		case "metadata":
			if name := item.Get("name").Str; name != "" && found.kind != "" {
				found.name, found.uid, found.namespace = name, item.Get("uid").Str, item.Get("namespace").Str
			}
		default:
			if item.IsArray() {
				lists = append(lists, item)
			}
		}
	}
	return found, lists
}

// stateIdentity is the identity of an object as Terraform has it.
func stateIdentity(state value.Value) identity {
	if object := manifestOf(state); object.Present() {
		metadata := object.Field("metadata")
		id := textOf(metadata.Field("namespace")) + "/" + textOf(metadata.Field("name"))
		return identity{id: strings.TrimPrefix(id, "/"), kind: textOf(object.Field("kind"))}
	}
	return identity{
		id: state.ID(), name: textOf(state.Field("name")), selfLink: textOf(state.Field("self_link")),
		uid: textOf(state.At(value.Path{{Name: "metadata"}, {Kind: value.Index}, {Name: "uid"}})),
	}
}

// manifestOf returns the API's whole object where the state holds it as one attribute, as kubernetes_manifest's does.
func manifestOf(state value.Value) value.Value {
	if object := state.Field("object"); textOf(object.Field("kind")) != "" {
		return object
	}
	return value.Value{}
}

func textOf(v value.Value) string {
	if v.Kind != value.String {
		return ""
	}
	return v.Text
}

// claim is a message, or one element of a list in it, that names an object.
type claim struct {
	*message
	// text is the JSON of the object alone.
	text string
	// byBareName is set where an object of another type may have the same id.
	byBareName bool
}

// identityIndex finds objects by their id, in lower case since Azure's ids come back in any.
type identityIndex struct {
	objects []Object
	states  []identity
	byID    map[string][]int
	claims  [][]claim
}

func matchByIdentity(messages []*message, objects []Object) [][]claim {
	x := identityIndex{objects: objects, byID: map[string][]int{}, claims: make([][]claim, len(objects))}
	for i, object := range objects {
		state := stateIdentity(object.State)
		x.states = append(x.states, state)
		if id := indexKey(state.id); id != "" && len(x.byID[id]) < maxNamesakes {
			x.byID[id] = append(x.byID[id], i)
		}
	}
	for _, m := range messages {
		x.add(m)
	}
	for i, claims := range x.claims {
		x.claims[i] = withoutDoubtful(claims)
	}
	return x.claims
}

func indexKey(id string) string { return strings.ToLower(strings.Trim(id, "/")) }

func (x *identityIndex) add(m *message) {
	body := gjson.Parse(m.body)
	own, lists := identity{}, []gjson.Result{body}
	if body.IsObject() {
		own, lists = identityOf(body)
		x.offer(m, m.body, own, pathOf(m.url))
	}
	if !m.isResponse || own.id != "" || own.name != "" {
		return
	}
	// A list of objects holds the neighbours too.
	for _, list := range lists {
		for _, item := range list.ForEach {
			if item.IsObject() {
				listed, _ := identityOf(item)
				x.offer(m, item.Raw, listed, "")
			}
		}
	}
}

func pathOf(rawURL string) string {
	if rawURL == "" {
		return ""
	}
	parsed, err := url.Parse(rawURL)
	if err != nil {
		return ""
	}
	return parsed.Path
}

// offer gives a body to each object that it names.
func (x *identityIndex) offer(m *message, text string, own identity, path string) {
	give := func(id string) {
		for _, i := range x.byID[id] {
			claims := x.claims[i]
			isRepeat := len(claims) > 0 && claims[len(claims)-1].message == m && claims[len(claims)-1].text == text
			if !isRepeat && m.isFrom(x.objects[i].Provider) && !own.contradicts(x.states[i], x.objects[i].Type) {
				isBare := !strings.Contains(id, "/") && !own.confirms(x.states[i])
				x.claims[i] = append(claims, claim{m, text, isBare})
			}
		}
	}
	give(indexKey(own.id))
	if own.namespace == "" {
		give(indexKey(own.name))
	} else {
		give(indexKey(own.namespace + "/" + own.name))
	}
	paths := []string{path, own.selfLink}
	// A request to create an object goes to its collection.
	if !m.isResponse && own.name != "" {
		paths = append(paths, path+"/"+own.name)
	}
	for _, path := range paths {
		for rest, more := indexKey(path), path != ""; more; _, rest, more = strings.Cut(rest, "/") {
			give(rest)
		}
	}
}

func (own identity) confirms(state identity) bool {
	return own.uid != "" || (own.selfLink != "" && own.selfLink == state.selfLink)
}

var apiVersionSuffix = regexp.MustCompile(`_v\d\w*$`)

// contradicts reports whether a body is another object's, though it has the id: a Service often has the name of its
// Deployment.
func (own identity) contradicts(state identity, resourceType string) bool {
	lastStep := func(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }
	differ := func(a, b string) bool { return a != "" && b != "" && !strings.EqualFold(a, b) }
	if own.uid != "" || own.namespace != "" {
		_, kind, _ := strings.Cut(apiVersionSuffix.ReplaceAllString(resourceType, ""), "_")
		return differ(own.uid, state.uid) || plainName(cmp.Or(state.kind, kind)) != plainName(own.kind)
	}
	// A self link has the version of the API in it, which may vary.
	_, ownLink, _ := strings.Cut(own.selfLink, "/projects/")
	_, stateLink, _ := strings.Cut(state.selfLink, "/projects/")
	bothPaths := strings.HasPrefix(own.id, "/") && strings.HasPrefix(state.id, "/")
	return (bothPaths && differ(own.id, state.id)) || differ(ownLink, stateLink) ||
		differ(lastStep(own.name), lastStep(state.name))
}

// withoutDoubtful drops the claims by a bare name, unless there are no others and all have one body.
func withoutDoubtful(claims []claim) []claim {
	isBare := func(c claim) bool { return c.byBareName }
	if slices.ContainsFunc(claims, func(c claim) bool { return !isBare(c) }) {
		return slices.DeleteFunc(claims, isBare)
	}
	if slices.ContainsFunc(claims, func(c claim) bool { return c.text != claims[0].text }) {
		return nil
	}
	return claims
}
