package alike

var _ = given(XMLFormat, samples{
	noise: []pair{
		texts("<a>\n\t<b />\n</a>", "<a><b></b></a>"), texts(`<a x="1" y='&lt;'/>`, `<a y="&#60;" x="1"/>`),
		texts(`<?xml version="1.0" encoding="utf-16"?><a><!-- why --><![CDATA[<]]></a>`, "<a>&lt;</a>"),
		texts("<a>\n  text\n</a>", "<a>text</a>"),
	},
	real: []pair{
		texts(`<a x="1"/>`, `<a x="2" />`), texts("<a><b/><c/></a>", "<a><c/><b/></a>"),
		texts("<a><b/><c/></a>", "<a><b><c/></b></a>"), texts("<a>x y</a>", "<a>xy</a>"), texts("<a> </a>", "<a/>"),
		texts("<p>a <b>b</b></p>", "<p>a<b>b</b></p>"), texts("<a>x</a>", "<a>X</a >"),
		texts(`<a xmlns="x"/>`, `<a xmlns="y" />`), texts(`<a x="1"/>`, "<a/>"),
		texts("<a><b/></a>", "<a><!-- <b/> --></a>"),
		texts(`<a xml:space="preserve"> <b/></a>`, `<a xml:space="preserve"><b/></a>`), texts("<!-- a -->", "<!-- b -->"),
		texts("<a><b>", "<a> <b>"),
	},
})
