#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "engine/features/feature_table.h"
#include "engine/io/csv.h"

namespace scatterscope {
namespace {

std::string csv_heading(const FeatureRequest& wanted, const TableDescription& description) {
    std::string line = fmt::format("{}file,label{}", description.has_accents() ? byte_order_mark : "",
                                   description.groups.empty() ? "" : ",group");
    for_each_column(wanted.request.steps, wanted.reduction, description.shape,
                    [&](const std::string& name) { line.append(",").append(name); });
    line += '\n';
    return line;
}

std::string csv_row(const TableDescription& description, std::size_t row, std::string_view values,
                    DType dtype) {
    std::string line = csv_text(description.files[row]) + "," + csv_text(description.labels[row]);
    if (!description.groups.empty()) {
        line.append(",").append(csv_text(description.groups[row]));
    }
    with_type(dtype, [&]<class T>(T value) {
        for (std::size_t at = 0; at < values.size(); at += sizeof(T)) {
            std::memcpy(&value, &values[at], sizeof(T));
            // A NaN has a sign, and would come out as "-nan".
            fmt::format_to(std::back_inserter(line), ",{}", std::isnan(value) ? std::abs(value) : value);
        }
    });
    line += '\n';
    return line;
}

}  // namespace

void write_table(const FeatureRequest& wanted, const TableDescription& description, Journal& journal,
                 const std::vector<Index>& positions, const Job& job) {
    const bool csv = wanted.table.extension() == ".csv";
    StagedFiles staged(job);
    const Fingerprint written = staged.add_streamed(wanted.table, [&](const StagedFiles::Write& write) {
        write(bytes_of(csv ? csv_heading(wanted, description) : description.npy_header()));
        std::size_t row = 0;
        for (const Index position : positions) {
            journal.seek(position);
            const std::optional<Journal::Record> record = journal.next();
            if (!record) {
                throw std::runtime_error("the record of progress was damaged during the run; run it again");
            }
            for (Index page = 0; page < record->rows; ++page, ++row) {
                const std::size_t size = record->content.size() / record->rows;
                const std::string_view values = std::string_view(record->content).substr(page * size, size);
                if (csv) {
                    write(bytes_of(csv_row(description, row, values, wanted.request.dtype)));
                } else {
                    write(bytes_of(values));
                }
            }
        }
    });
    description.commit(staged, wanted.table, written);
}

}  // namespace scatterscope
