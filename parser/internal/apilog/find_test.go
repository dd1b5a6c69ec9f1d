package apilog

import (
	"strings"
	"testing"
)

func TestAnObjectGetsItsOwnValuesAndNoOthers(t *testing.T) {
	reading := func(call, request, answer string) string {
		return exchange("ReadResource", call, "aws_thing", request, answer)
	}
	const groups = `{"groups": [{"groupName": "/app-admin", "days": 731}, {"groupName": "/app", "days": 545}]}`
	azure := func(path, body string) string { return lineByLine(false, "azurerm", azureResponse(path, body)) }
	for name, c := range map[string]struct{ log, resourceType, state, want string }{
		"a list holds a neighbour": {
			reading("1", `{"prefix":"/app"}`, groups), "aws_thing", `{"id":"/app","days":30}`, "days=545",
		},
		"a neighbour's call lists the object": {
			reading("1", `{"prefix":"/app"}`, groups), "aws_thing", `{"id":"/app-admin","days":30}`, "",
		},
		"another type has the name": {
			reading("1", `{"name":"a"}`, `{"days":1}`), "aws_other", `{"id":"a","days":30}`, "",
		},
		"namesakes differ in the rest of the id": {
			reading("1", "Role=x&Name=p", `{"days":1}`) + reading("2", "Role=y&Name=p", `{"days":2}`),
			"aws_thing", `{"id":"y:p","name":"p","days":30}`, "days=2",
		},
		"namesakes differ in their ARN": {
			reading("1", "Name=p", `{"arn":"arn:east:p","days":1}`) + reading("2", "Name=p", `{"arn":"arn:west:p","days":2}`),
			"aws_thing", `{"id":"p","arn":"arn:east:p","days":30}`, "days=1",
		},
		"namesakes differ in nothing": {
			reading("1", "Name=p", `{"days":1}`) + reading("2", "Name=p", `{"days":2}`), "aws_thing", `{"id":"p","days":30}`, "",
		},
		"XML, with attributes and tags as pairs": {
			reading("1", "Arn=a", "<GetResponse><GetResult><Attributes><entry><key>DisplayName</key><value>Sales</value>"+
				"</entry><entry><key>Fifo</key><value>true</value></entry></Attributes></GetResult></GetResponse>") +
				reading("1", "Arn=a", "<Response><Tags><member><Key>Env</Key><Value>x</Value></member></Tags></Response>"),
			"aws_thing", `{"id":"a","display_name":"O","fifo":false,"tags":{"Env":"y","env":"y"}}`,
			`display_name=Sales fifo=true tags["Env"]=x`,
		},
		"a starred value": {
			reading("1", "Name=a", `{"tags":{"Commit":"3c1f********************************1ace"}}`),
			"aws_thing", `{"id":"a","tags":{"Commit":"3c1f7e"}}`, "",
		},
		"a whole body before the mark of a cut": {
			reading("1", "Name=a", "{\"days\":1}\n[truncated...]"), "aws_thing", `{"id":"a","days":30}`, "days=1",
		},
		"a body that is cut": {
			reading("1", "Name=a", `{"days":1,"b":"[truncated...]`), "aws_thing", `{"id":"a","days":30}`, "",
		},
		"a policy in URL encoding": {
			reading("1", "Name=a", `{"policy":"%7B%22a%22%3A1%7D"}`), "aws_thing", `{"id":"a","policy":"{}"}`, `policy={"a":1}`,
		},
		"a name that only ends alike": {
			reading("1", "Id=a", `{"DisplayTitle":"x"}`), "aws_thing", `{"id":"a","title":"y"}`, "",
		},
		"a name with the type's noun, or that of a document": {
			reading("1", "Id=a", `{"thingTitle":"x","policyDocument":"p","thingSize":1,"size":2}`),
			"aws_thing", `{"id":"a","title":"y","policy":"q","size":0}`, "policy=p size=2 title=x",
		},
		"a block does not take another's fields": {
			reading("1", "Id=a", `{"groupId":"a","ingress":[{"fromPort":22}],"encryption":{"enabled":true}}`),
			"aws_thing", `{"id":"a","enabled":false,"egress":[{"from_port":0}]}`, "",
		},
		"a tag is not an attribute": {
			reading("1", "Id=a", `{"tags":{"Name":"a","Owner":"x"}}`), "aws_thing", `{"id":"a","owner":"y"}`, "",
		},
		"two responses disagree": {
			reading("1", "Id=a", `{"status":"On"}`) + reading("1", "Id=a", `{"status":"Off"}`),
			"aws_thing", `{"id":"a","status":"On"}`, "",
		},
		"no state has a value, so none has its marks": {
			reading("1", "Id=a", `{"value":"x","other":"y"}`), "aws_thing", `{"id":"a","value":null}`, "",
		},
		"responses come in any order": {
			response("google", `{"name":"things/a-1","size":1}`) + response("google", `{"name":"things/a-12","size":12}`),
			"google_thing", `{"id":"things/a-1","size":0}`, "size=1",
		},
		"a self link ends in the id": {
			response("google", `{"name":"a","selfLink":"https://h/v1/projects/p/disks/a","size":1}`) +
				response("google", `{"name":"a","selfLink":"https://h/v1/projects/p/images/a","size":2}`),
			"google_disk", `{"id":"projects/p/disks/a","size":0}`, "size=1",
		},
		"a listed object": {
			response("google", `{"items":[{"name":"things/b","size":2},{"name":"things/a","size":1}]}`),
			"google_thing", `{"id":"things/a","size":0}`, "size=1",
		},
		"two objects have a bare name": {
			response("google", `{"name":"a","size":1}`) + response("google", `{"name":"a"}`),
			"google_thing", `{"id":"a","size":0}`, "",
		},
		"another provider's response": {
			response("github", `{"name":"things/a","size":1}`), "google_thing", `{"id":"things/a","size":0}`, "",
		},
		"a Service has the name of its Deployment": {
			response("kubernetes", `{"kind":"Service","metadata":{"name":"a","namespace":"n","uid":"1"},"spec":{"size":1}}`) +
				response("kubernetes", `{"kind":"Deployment","metadata":{"name":"a","namespace":"n","uid":"2"},"spec":{"size":2}}`),
			"kubernetes_deployment_v1", `{"id":"n/a","spec":[{"size":"0"}]}`, "spec[0].size=2",
		},
		"a manifest": {
			response("kubernetes", `{"kind":"Secret","metadata":{"name":"a","namespace":"n","uid":"1"},"size":1}`) +
				response("kubernetes", `{"kind":"Widget","metadata":{"name":"a","namespace":"n","uid":"2"},"size":2}`),
			"kubernetes_manifest", `{"object":{"kind":"Widget","metadata":{"name":"a","namespace":"n"},"size":0}}`,
			`object.kind=Widget object.metadata["name"]=a object.metadata["namespace"]=n object.size=2`,
		},
		"blocks are paired by name": {
			response("google", `{"name":"things/a","rules":[{"name":"y","port":2},{"name":"x","port":1}]}`),
			"google_thing", `{"id":"things/a","rule":[{"name":"x","port":2},{"name":"z","port":2}]}`,
			"rule[0].name=x rule[0].port=1",
		},
		"the URL is the id, in any case": {
			azure("/groups/SHOP/records/www", `{"properties":{"TTL":60}}`) + azure("/groups/shop/records/www/keys", `{"ttl":1}`),
			"azurerm_record", `{"id":"/groups/shop/records/www","ttl":25}`, "ttl=60",
		},
		"the body is not the URL's": {
			azure("/records/www", `{"id":"/records/cdn","ttl":60}`), "azurerm_record", `{"id":"/records/www","ttl":25}`, "",
		},
		"a transaction leads to the URL": {
			logged(false, "a", "Sending HTTP Request", "tf_http_req_uri", "/v1/things/a", "tf_http_trans_id", "1") +
				logged(false, "a", "Sending HTTP Request", "tf_http_req_uri", "/v1/things/b", "tf_http_trans_id", "2") +
				logged(false, "a", "Received HTTP Response", "tf_http_res_body", `{"size":2}`, "tf_http_trans_id", "2",
					"tf_http_res_status_code", 200) +
				logged(false, "a", "Received HTTP Response", "tf_http_res_body", `{"size":1}`, "tf_http_trans_id", "1",
					"tf_http_res_status_code", 200, "timestamp", "2026"),
			"a_thing", `{"id":"things/a","size":0}`, "size=1",
		},
		"an apply's response is not the refresh's": {
			walkApply + response("google", `{"name":"things/a","size":1}`), "google_thing", `{"id":"things/a","size":0}`, "",
		},
	} {
		if got := leaves(read(t, c.log).Read([]Object{object(t, c.resourceType, c.state)})[0].Answered); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOneCallServesOneObject(t *testing.T) {
	log := read(t, exchange("ReadResource", "1", "aws_thing", "Role=x&Name=p", `{"days":1}`))
	found := log.Read([]Object{
		object(t, "aws_thing", `{"id":"y:p","name":"p","days":30}`), object(t, "aws_thing", `{"id":"x:p","name":"p","days":30}`),
	})
	if found[0].Answered.Present() || leaves(found[1].Answered) != "days=1" {
		t.Errorf("got %+v", found)
	}
}

func TestAnApplyGivesItsLastWriteAndTheAnswerAfterIt(t *testing.T) {
	azure := func(dumps ...string) string {
		return walkApply + lineByLine(false, "azurerm", strings.Join(dumps, "\n"))
	}
	before := azureResponse("/r/a", `{"properties":{"ttl":1}}`)
	write := azureRequest("PUT", "/r/a", `{"properties":{"ttl":25,"flag":true,"off":false}}`)
	for name, c := range map[string]struct{ log, resourceType, want string }{
		"rewritten and dropped": {
			azure(before, write, azureResponse("/r/a", `{"properties":{"ttl":60}}`)), "azurerm_r",
			"flag=true off=false ttl=25 / flag missing ttl=60",
		},
		"no answer follows": {azure(before, write), "azurerm_r", "flag=true off=false ttl=25 / "},
		"only read":         {azure(before), "azurerm_r", " / "},
		"a field in another form is not dropped": {
			azure(write, azureResponse("/r/a", `{"ttl":25,"flag":"Enabled"}`)), "azurerm_r", "flag=true off=false ttl=25 / ttl=25",
		},
		"operations name their fields differently": {
			exchange("ApplyResourceChange", "1", "aws_r", `{"name":"/r/a","ttl":25,"flag":true}`, `{"ttl":25}`) +
				exchange("ApplyResourceChange", "1", "aws_r", `{"name":"/r/a"}`, `{"ttl":60,"isFlagged":true}`),
			"aws_r", "flag=true ttl=25 / ttl=60",
		},
	} {
		wanted := object(t, c.resourceType, `{"id":"/r/a","ttl":25,"flag":true,"off":false,"never_sent":1}`)
		found := read(t, c.log).Applied([]Object{wanted})[0]
		if got := leaves(found.Sent) + " / " + leaves(found.Answered); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
