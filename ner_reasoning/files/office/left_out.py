"""Names the kinds of things that the text or the copy of an Office file lacks."""

from ner_reasoning.files.source_file import LeftOut

DELETION = LeftOut.named("tracked deletion")
HIDDEN_TEXT = LeftOut.named("piece of hidden text", "pieces of hidden text")
HIDDEN_SHAPE = LeftOut.named("hidden shape")
HIDDEN_SLIDE = LeftOut.named("hidden slide")
UNUSED = LeftOut.named("unused header, footer or note", "unused headers, footers or notes")
PHONETIC_GUIDE = LeftOut.named("phonetic guide")
OBJECT = LeftOut.named("embedded object", is_unread=True)
RECORDING = LeftOut.named("sound or video", "sounds or videos")
COMMENT = LeftOut("slide's comments were left out", "slides' comments were left out")
ANIMATION = LeftOut("slide's animations were left out", "slides' animations were left out")
LINK = LeftOut.named("link's target", "links' targets")
MACROS = LeftOut.named("set of macros", "sets of macros")
FLATTENED = LeftOut(
    "diagram or embedded document became plain text",
    "diagrams or embedded documents became plain text",
)
BLANKED_PICTURE = LeftOut("picture became a blank", "pictures became blanks")
KEPT_PICTURE = LeftOut("picture was kept unread", "pictures were kept unread")
