"""Small inputs that reach most branches, for the fuzzer to start from."""

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\0\0\0\1\0"

BYTES = (
    "déjà vu, très sûr".encode("cp1252"),
    "Привет, как дела".encode("cp1251"),
    "名前,住所\n東京".encode("cp932"),
    "東京の天気".encode("iso2022_jp"),
    "one,two\nthree".encode("utf-16-le"),
    "wide".encode("utf-32"),
    "café ".encode() + b"caf\xe9",
    rb'{"a": "\u00e9\ud83d\ude00\\u00e9"}',
    b'<?xml version="1.0" encoding="koi8-r"?><a>&#233;&#x1F600;\xc1</a>',
    b"From: a@example.org\nMessage-ID: <1>\n\nHello",
    b"PK\x03\x04PK\x01\x02"
    + bytes(24)
    + b"\x08"
    + bytes(17)
    + b"mimetypePK\x05\x06"
    + bytes(12)
    + b"\x04\0\0\0\0\0",
    b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1100),
    b"\xff\xd8\xff\xe0\x00\x04ab\xff\xc0\x00\x11\x08\x01\x00\x01\x00",
    PNG,
    b'[>=9]#,##0.0,"k";[Red]\\(0%\\) [$R$-416];_(* 000-00?',
    b"![a](data:image/png;base64," + b"A" * 200 + b")",
    b"\xb6\x01\x0c\x00" + bytes(10) + b"\x02\x00\x3c\x00\x03\x00\x00hi\x14\x00\x06\x00\x03\x00\x00&Cx",
    b"\x09\x08\0\0\x1e\x04\x07\0\xa4\0\2\0\x0000\xe0\0\4\0\0\0\xa4\0\x85\0\4\0\x23\0\0\0\x0a\0\0\0"
    b"\x09\x08\0\0\x7e\x02\x0a\0" + bytes(6) + b"\x1e\0\0\0\x03\x02\x0e\0" + bytes(14),
)

EDITS = (b"\0\x10\0a", b"\0\x20\0\xff\0\x30\0\0", b"edit")

RTF = (
    rb"{\rtf1{\fonttbl{\f2 Symbol;}}{\listtext\f2\'b7\tab}{\v x}\dropcapli2 T\par\pard"
    rb'{\field{\*\fldinst HYPERLINK "http://a" SYMBOL 45 \\f "Symbol"}{\fldrslt b}}{\*\atnauthor A}'
    rb"\trowd\clvmrg\cellx9\intbl\cell\row{\mmath{\*\moMath{\mf{\mnum{\mr 1}}{\mden{\mr 2}}}}}}",
    rb"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset204 Arial;}{\f1\fcharset128 Mincho;}}"
    rb"\uc1\u233e {\f1\'93\'8c}\par{\footnote note}{\header top}{\deleted gone\plain}a\cell b\cell\row}",
    rb"{\rtf1\mac{\shp{\*\shpinst{\sp{\sn pib}{\sv{\pict\picwgoal9000\pichgoal9000\picscalex50 89504e47}}}"
    rb"{\shptxt box}}}{\object{\*\objdata 01}{\result x}}{\upr{a}{\*\ud{\u-10179?\u-8704?}}}{\pict\bin2 ab}}",
)

WEB_AND_MAIL = (
    b"<style>.a,p>b{display:none}@media x{i{opacity:0}}</style><p class=a hidden><a href=http://a>b</a>"
    b"<font face=Symbol>m</font><table><tr><td rowspan=2>a<tr></table>"
    b"<math><mfrac><mn>1</mn><mi>x</mi></mfrac>"
    b"<mmultiscripts><mi>a</mi><mprescripts/><mn>1</mn></mmultiscripts>"
    b"<mtable><mtr><mtd/></mtr></mtable></math>",
    b"<html><meta charset=koi8-r><title/><ol start=3><li value=5>a<ul><li>b</ul></ol>"
    b"<pre> x </pre>1<sup>2</sup>"
    b"<table><tr><td colspan=2><p>a<br>b<td><table><tr><th>c</table></table><input type=checkbox checked>"
    b"<img alt=x width=400 height=300 src='data:image/png;base64,iVBORw0KGgo='>"
    b"<iframe srcdoc='<p>in'></iframe>",
    b"From a@example.org Mon Jan  5 10:00:00 2026\n"
    b"From: =?utf-8?b?w6k=?= =?latin1?q?=E9?=\nSubject: caf\xe9\n"
    b"Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: multipart/alternative; boundary=c\n\n"
    b"--c\nContent-Type: text/plain; charset=utf-7; format=flowed; delsp=yes\n\nHi \nthere\n"
    b"--c\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>H=69\n--c--\n"
    b"--b\nContent-Disposition: attachment; filename*=utf-8''a%C3%A9.txt\n"
    b"Content-Transfer-Encoding: base64\n\naGk=\n"
    b"--b\nContent-Type: message/rfc822\n\nSubject: inner\n\nBody\n"
    b"--b\nContent-Type: message/delivery-status\n\nAction: failed\n--b--\n",
)

RELATIONSHIPS = (
    b'<r><R Id="1" Type="numbering" Target="numbering.xml"/><R Id="2" Type="styles" Target="styles.xml"/>'
    b'<R Id="3" Type="image" Target="styles.xml"/><R Id="4" Type="comments" Target="styles.xml"/></r>'
)

OFFICE = (
    b'<tbl><tr><tc><tcPr><vMerge/></tcPr><p><r><rPr><vanish/><rFonts ascii="Symbol"/></rPr><t>a</t></r>'
    b'<fldChar fldCharType="begin"/><instrText>HYPERLINK "http://a"</instrText><fldChar fldCharType="end"/>'
    b"<oMath><f><num><t>1</t></num><den><nary><sub><t>n</t></sub><e><rad/><d/></e></nary></den></f></oMath>"
    b"</p></tc></tr></tbl>",
    b'<styles><list-style name="L"><l level="1" num-format="a" display-levels="2"/>'
    b'<l level="2" bullet-char="x"/>'
    b'</list-style><style name="s" parent-style-name="s"><text-properties display="none"/></style></styles>'
    b'<body><text><list style-name="L" continue-numbering="true">'
    b'<list-item start-value="2"><h style-name="s">'
    b'<a href="http://a">b</a></h><list/></list-item></list><table><table-column visibility="collapse"/>'
    b'<table-row><c number-rows-spanned="2"/><covered-table-cell/></table-row></table>'
    b'<g><frame x="1cm" y="2cm">'
    b"<object><math><msqrt/></math></object></frame></g></text></body>",
    b'<abstractNum abstractNumId="1"><lvl ilvl="0"><start val="3"/>'
    b'<numFmt val="upperRoman"/><lvlText val="%1.%2"/>'
    b'</lvl></abstractNum><num numId="1"><abstractNumId val="1"/><lvlOverride ilvl="0">'
    b'<startOverride val="2"/>'
    b'</lvlOverride></num><style styleId="s"><basedOn val="s"/></style><p><pPr><pStyle val="s"/><numPr>'
    b'<numId val="1"/><ilvl val="0"/></numPr></pPr><t>a</t><del><t>b</t></del>'
    b'<footnoteReference id="1"/></p>',
    b'<tr><trPr><gridBefore val="1"/></trPr><tc><tcPr><gridSpan val="2"/></tcPr>'
    b'<sym font="Symbol" char="F061"/>'
    b'</tc></tr><AlternateContent><Choice><extent cx="9000000" cy="9000000"/><blip embed="3"/></Choice>'
    b'</AlternateContent><shape style="width:9cm;height:4in"><imagedata id="3"/></shape><ser><val><pt>'
    b'<v>0.30000000000000004</v></pt></val></ser><ffData><ddList><result val="0"/>'
    b'<listEntry val="x"/></ddList>'
    b'</ffData><comment ref="A1"><text>c</text></comment><den><t>2</t></den><txbxContent><p/></txbxContent>',
    b'<body><spreadsheet><table name="s"><table-row number-rows-repeated="2"><c number-columns-repeated="3"/>'
    b'<c date-value="2026-01-05"><p>a<s c="2"/><annotation><creator/><p>n</p>'
    b"</annotation></p></c></table-row></table>"
    b'<page><frame width="9cm" height="9cm"><image href="content.xml"/><desc>d</desc>'
    b"</frame></page></spreadsheet>"
    b"</body><master-styles><master-page><footer><p>f<page-number>1</page-number></p>"
    b"</footer></master-page></master-styles>",
)

WORKBOOK_PARTS = {
    "_rels/.rels": b'<Relationships><Relationship Id="1" Target="xl/workbook.xml" '
    b'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/>'
    b"</Relationships>",
    "xl/workbook.xml": b'<workbook xmlns:r="r"><sheets><sheet name="S" r:id="1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": b'<Relationships><Relationship Id="1" Target="worksheets/sheet1.xml" '
    b'Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/>'
    b'<Relationship Id="2" Type="styles" Target="styles.xml"/></Relationships>',
}

SHEETS = (
    b'<numFmts><numFmt numFmtId="164" formatCode="0.00 [$EUR-407];00%"/></numFmts><cellXfs><xf numFmtId="9"/>'
    b'<xf numFmtId="164"/><xf numFmtId="22"/><xf numFmtId="46"/></cellXfs><sheetData><row r="2">'
    b'<c r="B2" s="1"><v>1.5E3</v></c><c s="2"><v>46027.5</v></c><c s="3"><v>-2</v></c><c><f>A1</f></c></row>'
    b'<row><c t="e"><v>#N/A</v></c><c t="b"><v>1</v></c><c t="inlineStr"><is><t>x</t></is></c></row>'
    b'</sheetData><col min="1" max="2" hidden="1"/><mergeCell ref="B2:B3"/><hyperlink ref="B2" id="1"/>'
    b"<headerFooter><oddHeader>&amp;CTop</oddHeader></headerFooter>",
)

SLIDE_PARTS = {
    "ppt/presentation.xml": b'<r xmlns:r="r"><list><sldId r:id="1"/></list></r>',
    "ppt/_rels/presentation.xml.rels": b'<r><R Id="1" Type="slide" Target="slide.xml"/></r>',
}
BOOK_PARTS = {"META-INF/container.xml": b'<r><rootfile full-path="index.xml"/></r>', "a.png": PNG}

SLIDES_AND_BOOKS = (
    b'<spTree><sp><nv><cNvPr hidden="1"/><nvPr><ph idx="1"/></nvPr></nv><spPr><xfrm><off x="1" y="-2"/>'
    b'<ext cx="3" cy="4"/></xfrm></spPr><txBody><p><t>a</t></p></txBody></sp><grpSp/></spTree>'
    b'<cm authorId="0"><text>b</text><replyLst><reply/></replyLst></cm>',
    b'<R Id="1" Type="notesSlide" Target="index.xml"/><R Id="2" Type="image" Target="../a.png"/>'
    b'<R Id="3" Type="oleObject" Target="slide.xml"/><R Id="4" Type="video" TargetMode="External"/>'
    b'<sp><ph type="title"/><p><r><rPr baseline="30000"/><t>a</t></r><br/></p></sp>'
    b'<pic><ext cx="9000000" cy="9000000"/><blip embed="2"/></pic><tbl><tr><tc gridSpan="2"/></tr></tbl>',
    b'<title>T</title><item id="a" href="index.xml" media-type="text/html"/><itemref idref="a"/>'
    b'<item id="b" href="a.png" media-type="image/png"/><itemref idref="b"/><CipherReference URI="b"/>'
    b'<p>Text<img src="a.png" width="400" height="300"/><img src="http://example.org/x"/></p>',
)

PDF_PAGES = (
    b"BT /F1 9 Tf 50 700 Td (a long line of prose that runs) Tj 250 0 Td (and a long line beside it) Tj"
    b" -250 -11 Td [(on and on to the next line) -16000 (which is as long as that)] TJ 4 Ts (2) Tj"
    b" 0 -11 Td (1.) Tj 30 0 Td (5) Tj 1 g 0 1 -1 0 90 90 Tm /F1 30 Tf (T) Tj ET",
    b"BT /F1 11 Tf 15 TL 50 760 Td (An exam-) ' (ple, \\223x\\224) ' 3 Tr [<0102030405> -250 (b)] TJ ET",
    b"9 9 80 40 re S 49 9 m 49 49 l S 49 29 m 89 29 l S"
    b" BT /F1 9 Tf 12 25 Td (a) Tj 40 10 Td (b) Tj 0 -20 Td (c) Tj ET",
    b"q 300 0 0 300 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q 0 0 m 9 9 l 1 2 3 4 5 6 c 9 9 9 9 re f",
    b"BT /F1 9 Tf 50 700 Td (Fee 900) Tj 30 Tc (90) Tj ET 66 697 17 11 re f /OC /Off BDC BT (x) Tj ET EMC"
    b" 30 699 9 9 re S 30 699 m 39 708 l S 200 500 20 40 re 230 500 20 90 re 260 500 20 70 re f"
    b" 190 500 m 300 500 l S BT 0 Tc 180 500 Td (1) Tj 0 20 Td (2) Tj 0 20 Td (3) Tj 0 20 Td (4) Tj ET",
)
PDF_ANNOTATIONS = (
    b"<</Subtype/Widget/FT/Ch/T(a)/V(1)/Opt[[(1)(One)]]/Parent<</T(b)/TU(Name)/Kids[5 0 R]>>>>"
    b"<</Subtype/Widget/FT/Btn/V/Yes>><</Subtype/Text/Contents<FEFF00E9>>><</Subtype/Sound>>"
    b"<</Subtype/FreeText/RC(<p>rich</p>)>><</Subtype/Stamp/Rect[0 0 300 300]>>"
    b"<</Subtype/FileAttachment/FS<</F(a.txt)/EF<</F 6 0 R>>>>>>",
)
