#pragma once

#include "launcher/connection.hpp"
