"""The names that people give to columns."""

import re
import unicodedata

_NAME = re.compile(
    r"(?:[a-z]+[ _-])?(?:id|index|idx|text|sent(?:ence)?|content|body|review|comment|title|word|token|char(?:acter)?"
    r"|syllable|seg(?:mented)?|label|tag|category|class|punct(?:uation)?|bmes)s?(?:[ _-]?[a-z\d]+)?"
    r"|\w{0,3} ?(?:文本|内容|內容|句子|分词|分詞|正文|评论|評論|标题|標題|标签|標籤|标注|类别|類別|分类|编号|編號|序号"
    r"|留言|姓名|用户名|用戶名|切词|切詞|切分|原文|原句|语料|語料)"
    r"(?: ?(?:内容|內容|结果|結果|文本|[前后後]))?"
    r"|stt|mã|câu|nhãn|dấu|văn[ _]bản|nội[ _]dung|bình[ _]luận|tiêu[ _]đề|chủ[ _]đề|chuyên[ _]mục|dấu[ _]câu"
    r"|họ[ _](?:và[ _])?tên|người[ _]dùng|dấu[ _]thời[ _]gian|câu[ _](?:hỏi|trả[ _]lời)"
    r"|(?:ý[ _]kiến|góp[ _]ý|phản[ _]hồi|nhận[ _]xét)(?:[ _](?:của[ _])?khách(?:[ _]hàng)?)?"
)


def is_column_name(cell: str) -> bool:
    """Whether it is a usual name for a column, in English, Chinese or Vietnamese."""
    return len(cell) < 40 and bool(_NAME.fullmatch(unicodedata.normalize("NFC", cell.strip().lower())))
