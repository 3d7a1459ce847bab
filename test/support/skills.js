export const skillText = (name, description = `Does ${name}.`, body = `Body of ${name}.`, more = '') =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\n\n${body}\n`;

export const DESCRIPTIONS = {
  English:
    'Extracts text and tables from PDF files, fills forms and merges documents. Use when the user mentions PDFs. ',
  Chinese: '从文档中提取文本和表格，填写表单并合并文档。',
  Korean: '문서에서 텍스트와 표를 추출하고 양식을 작성합니다. ',
  Hindi: 'दस्तावेज़ों से पाठ और तालिकाएँ निकालता है। ',
  Russian: 'Извлекает текст и таблицы из документов. ',
};
